package io.foldmill.shuffle.order;

import io.foldmill.shuffle.format.Bytes;

/**
 * Orders keys by their unsigned bytes, after a header that only tells their length. A prefix is
 * seven of those bytes and then how many are left, which puts a key before its extensions.
 */
public abstract class LexicalOrder implements PrefixOrder {
  private static final int GOES_ON = STEP + 1;

  protected abstract int headerLength(byte[] key, int offset);

  @Override
  public final long prefix(byte[] key, int offset, int length, int depth) {
    int skipped = headerLength(key, offset) + depth;
    int left = length - skipped;
    long bytes = Long.reverseBytes(Bytes.word(key, offset + skipped, Math.min(left, STEP)));
    return (bytes | Math.min(left, GOES_ON)) ^ Long.MIN_VALUE;
  }

  @Override
  public final boolean isWhole(long prefix) {
    return (prefix & GOES_ON) == 0;
  }

  @Override
  public final int sharedDepth(
      byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
    int aHeader = headerLength(a, aOffset);
    int bHeader = headerLength(b, bOffset);
    int shorter = Math.min(aLength - aHeader, bLength - bHeader);
    return Bytes.shared(a, aOffset + aHeader, b, bOffset + bHeader, shorter);
  }
}
