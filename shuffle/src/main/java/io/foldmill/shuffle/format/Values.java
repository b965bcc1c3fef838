package io.foldmill.shuffle.format;

/**
 * The encoding of an entry's values. Each is a varint of twice its length, plus one if it repeats;
 * then, if it does, a varint of how often it occurs; then its bytes. Two encoded ranges can be
 * joined as they are.
 */
public final class Values {
  private Values() {}

  /** Returns the encoded size of a value that occurs once. */
  public static int sizeOf(int length) {
    return Bytes.varintSize(length << 1) + length;
  }

  /** Returns the encoded size of the value at this offset, which occurs once. */
  public static int sizeAt(byte[] bytes, int offset) {
    return sizeOf(Bytes.getVarint(bytes, offset) >>> 1);
  }

  /** Begins a value that occurs once, and returns where its bytes belong. */
  public static int putHeader(byte[] target, int offset, int length) {
    return Bytes.putVarint(target, offset, length << 1);
  }

  /** Makes the entry's only value occur {@code times} times, by encoding it anew in scratch. */
  public static void repeat(Entry entry, int times, byte[] scratch) {
    int header = Bytes.getVarint(entry.values, entry.valuesOffset);
    int length = header >>> 1;
    int at = Bytes.putVarint(scratch, Bytes.putVarint(scratch, 0, header | 1), times);
    Bytes.append(entry.values, entry.valuesOffset + Bytes.varintSize(header), scratch, at, length);
    entry.setValues(scratch, 0, at + length);
  }
}
