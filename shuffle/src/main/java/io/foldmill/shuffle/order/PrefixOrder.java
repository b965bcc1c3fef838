package io.foldmill.shuffle.order;

/**
 * An order that is known well enough to need no comparator: a key maps to a series of prefixes,
 * which sort as signed numbers. Unless it is a {@linkplain GuessableOrder#guess guess}, keys are
 * equal in it only if their bytes are.
 */
public interface PrefixOrder extends KeyOrder {
  /** How far apart the depths of a key's consecutive prefixes are. */
  int STEP = 7;

  /** Returns an equal order that shares no scratch state. The methods below need one. */
  default PrefixOrder forOneThread() {
    return this;
  }

  /** Returns the prefix that orders keys which agree up to {@code depth}. */
  long prefix(byte[] key, int offset, int length, int depth);

  /** Tells whether a key ends with this prefix. */
  boolean isWhole(long prefix);

  /** Returns the depth up to which two keys agree. */
  int sharedDepth(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength);

  @Override
  default KeySlots newSlots(int count) {
    return new ByteSlots(count) {
      @Override
      public long load(int slot, byte[] key, int offset, int length) {
        super.load(slot, key, offset, length);
        return prefix(key, offset, length, 0);
      }

      @Override
      protected int compare(
          byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
        int depth = sharedDepth(a, aOffset, aLength, b, bOffset, bLength);
        return Long.compare(prefix(a, aOffset, aLength, depth), prefix(b, bOffset, bLength, depth));
      }

      @Override
      public boolean isWhole(long prefix) {
        return PrefixOrder.this.isWhole(prefix);
      }
    };
  }
}
