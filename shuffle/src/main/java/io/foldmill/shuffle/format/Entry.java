package io.foldmill.shuffle.format;

/**
 * A view of one key and at least one of its {@link Values}. The steps of the shuffle pass entries,
 * not records, so that a key is compared once for many values and its values move in bulk. A key
 * may continue in the next entry.
 */
public final class Entry {
  private static final byte[] NOTHING = {};

  public byte[] key = NOTHING;
  public int keyOffset;
  public int keyLength;
  public byte[] values = NOTHING;
  public int valuesOffset;
  public int valuesLength;

  /** Points at a key that is stored after its length, and returns the offset behind it. */
  public int readKey(byte[] bytes, int offset) {
    if (key != bytes) { // Storing a reference costs a barrier.
      key = bytes;
    }
    keyLength = Bytes.getVarint(bytes, offset);
    keyOffset = offset + Bytes.varintSize(keyLength);
    return keyOffset + keyLength;
  }

  public void setValues(byte[] bytes, int offset, int length) {
    if (values != bytes) {
      values = bytes;
    }
    valuesOffset = offset;
    valuesLength = length;
  }
}
