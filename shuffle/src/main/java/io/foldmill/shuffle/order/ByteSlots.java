package io.foldmill.shuffle.order;

/** Slots for keys that are compared as the bytes they are. */
public abstract class ByteSlots implements KeySlots {
  private final byte[][] keys;
  private final int[] offsets;
  private final int[] lengths;

  protected ByteSlots(int count) {
    keys = new byte[count][];
    offsets = new int[count];
    lengths = new int[count];
  }

  protected abstract int compare(
      byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength);

  @Override
  public long load(int slot, byte[] key, int offset, int length) {
    if (keys[slot] != key) { // Storing a reference costs a barrier.
      keys[slot] = key;
    }
    offsets[slot] = offset;
    lengths[slot] = length;
    return 0;
  }

  @Override
  public final int compare(int a, int b) {
    return compare(keys[a], offsets[a], lengths[a], keys[b], offsets[b], lengths[b]);
  }
}
