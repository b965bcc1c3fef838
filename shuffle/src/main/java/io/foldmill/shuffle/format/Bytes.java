package io.foldmill.shuffle.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads, writes and compares byte arrays a word at a time. */
public final class Bytes {
  /** How far past its end {@link #append} may write. */
  public static final int SLACK = 2 * Long.BYTES;

  public static final int MAX_VARINT = 5;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  /** Returns the first eight bytes of a range, the first one lowest, padded with zeros. */
  public static long word(byte[] bytes, int offset, int length) {
    if (offset > bytes.length - Long.BYTES) {
      return lastWord(bytes, offset, length);
    }
    int halfOfBits = Math.min(length, Long.BYTES) * 4; // One shift by 64 would shift by nothing.
    return load(bytes, offset) & ~(-1L << halfOfBits << halfOfBits);
  }

  private static long lastWord(byte[] bytes, int offset, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[offset + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  private static long load(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  /** Numbers are big-endian, as in {@code DataOutput}. */
  public static long getLong(byte[] bytes, int offset) {
    return Long.reverseBytes(load(bytes, offset));
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONGS.set(bytes, offset, Long.reverseBytes(value));
  }

  public static int getInt(byte[] bytes, int offset) {
    return Integer.reverseBytes((int) word(bytes, offset, Integer.BYTES));
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    bytes[offset] = (byte) (value >>> 24);
    bytes[offset + 1] = (byte) (value >>> 16);
    bytes[offset + 2] = (byte) (value >>> 8);
    bytes[offset + 3] = (byte) value;
  }

  /** Reads a number that is written in groups of seven bits, the lowest first. */
  public static int getVarint(byte[] bytes, int offset) {
    int first = bytes[offset];
    return first >= 0 ? first : getLongVarint(bytes, offset);
  }

  private static int getLongVarint(byte[] bytes, int offset) {
    int value = 0;
    for (int at = offset, shift = 0; ; at++, shift += 7) {
      value |= (bytes[at] & 0x7F) << shift;
      if (bytes[at] >= 0) {
        return value;
      }
    }
  }

  /** Returns the offset after the number, which must not be negative. */
  public static int putVarint(byte[] bytes, int offset, int value) {
    if (value < 0x80) {
      bytes[offset] = (byte) value;
      return offset + 1;
    }
    return putLongVarint(bytes, offset, value);
  }

  private static int putLongVarint(byte[] bytes, int offset, int value) {
    int at = offset;
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
    return at + 1;
  }

  public static int varintSize(int value) {
    return value < 0x80 ? 1 : (38 - Integer.numberOfLeadingZeros(value)) / 7;
  }

  /**
   * Copies a range, and may spoil up to {@link #SLACK} bytes after the copy. For short ranges, two
   * fixed moves are much cheaper than a call that branches on the length.
   */
  public static void append(byte[] source, int from, byte[] target, int to, int length) {
    if (length <= SLACK && from <= source.length - SLACK && to <= target.length - SLACK) {
      LONGS.set(target, to, load(source, from));
      LONGS.set(target, to + Long.BYTES, load(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, to, length);
    }
  }

  /** Returns how many of the first {@code length} bytes of two ranges agree. */
  public static int shared(byte[] a, int aOffset, byte[] b, int bOffset, int length) {
    for (int i = 0; i < length; i += Long.BYTES) {
      long difference = word(a, aOffset + i, length - i) ^ word(b, bOffset + i, length - i);
      if (difference != 0) {
        return i + Long.numberOfTrailingZeros(difference) / Byte.SIZE;
      }
    }
    return length;
  }

  public static boolean equal(byte[] a, int aOffset, byte[] b, int bOffset, int length) {
    return shared(a, aOffset, b, bOffset, length) == length;
  }
}
