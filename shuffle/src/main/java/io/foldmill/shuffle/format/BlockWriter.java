package io.foldmill.shuffle.format;

import java.io.IOException;

/**
 * Packs entries into blocks, and blocks into chunks, which it hands to its subclass.
 *
 * <p>A block is its length and a place for a checksum, four bytes each, then whole entries. An
 * entry is a varint of its key's length, the key, two bytes of its values' length, and the values.
 * Neighbours with the same key become one entry. An entry too large for a chunk gets a larger one
 * to itself.
 */
public abstract class BlockWriter {
  public static final int HEADER = 8;
  public static final int CHECKSUM_OFFSET = 4;

  /** The size of an ordinary chunk. With its array header it packs well into a heap region. */
  public static final int CHUNK = (64 << 10) - 64;

  /** The length of values that reach to the end of their block, however far that is. */
  static final int TO_END = 0xFFFF;

  /** Chunks double from this size on, so that a tiny output costs next to nothing. */
  private static final int FIRST_CHUNK = 1 << 10;

  private static final int NONE = -1;

  private byte[] chunk = new byte[FIRST_CHUNK];
  private int position;
  private int blockStart = NONE;
  private int openKeyOffset;
  private int openKeyLength = NONE;

  /** The open key's last bytes. Reading them back from the chunk would wait for all its stores. */
  private long openKeyEnding;

  private long bytesHandedOver;
  private long valueBytes;
  private int largestBlock;

  /**
   * Takes the first {@code length} bytes of a chunk, and returns an array of {@code nextSize} bytes
   * to write on: a new one, or one that it is done with.
   */
  protected abstract byte[] exchange(byte[] full, int length, int nextSize) throws IOException;

  public final void addAll(Entries entries) throws IOException {
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      int at = place(entry.key, entry.keyOffset, entry.keyLength, entry.valuesLength);
      Bytes.append(entry.values, entry.valuesOffset, chunk, at, entry.valuesLength);
    }
  }

  public final void addAll(RecordBatch batch) throws IOException {
    for (int i = 0; i < batch.size(); i++) {
      add(batch.bytes(), batch.keyOffset(i), batch.keyLength(i), batch.valueLength(i));
    }
  }

  /** Adds a record whose value directly follows its key. */
  public final void add(byte[] record, int offset, int keyLength, int valueLength)
      throws IOException {
    int at = place(record, offset, keyLength, Values.sizeOf(valueLength));
    at = Values.putHeader(chunk, at, valueLength);
    Bytes.append(record, offset + keyLength, chunk, at, valueLength);
  }

  /** Makes room for values under a key, and returns where they belong. */
  private int place(byte[] key, int keyOffset, int keyLength, int valuesLength) throws IOException {
    int stem = Math.max(keyLength - Long.BYTES, 0);
    long ending = Bytes.word(key, keyOffset + stem, keyLength - stem);
    if (((ending ^ openKeyEnding) | (keyLength ^ openKeyLength)) != 0
        || valuesLength > chunk.length - position
        || !Bytes.equal(chunk, openKeyOffset, key, keyOffset, stem)) {
      int needed = HEADER + Bytes.MAX_VARINT + keyLength + Short.BYTES + valuesLength;
      if (needed > chunk.length - position || blockStart == NONE) {
        beginBlock(needed);
      }
      openKeyOffset = Bytes.putVarint(chunk, position, keyLength);
      openKeyLength = keyLength;
      openKeyEnding = ending;
      Bytes.append(key, keyOffset, chunk, openKeyOffset, keyLength);
      position = openKeyOffset + keyLength + Short.BYTES;
    }
    int at = position;
    position += valuesLength;
    valueBytes += valuesLength;
    int lengthAt = openKeyOffset + keyLength;
    int length = Math.min(position - lengthAt - Short.BYTES, TO_END);
    chunk[lengthAt] = (byte) (length >>> Byte.SIZE);
    chunk[lengthAt + 1] = (byte) length;
    return at;
  }

  private void beginBlock(int needed) throws IOException {
    if (needed > chunk.length - position) {
      handOver(Math.max(needed, 2 * Math.min(chunk.length, CHUNK / 2)));
    }
    blockStart = position;
    position += HEADER;
  }

  /** Ends the open block, if any, and returns the length of all blocks so far. */
  protected final long endBlock() {
    if (blockStart != NONE) {
      Bytes.putInt(chunk, blockStart, position - blockStart);
      largestBlock = Math.max(largestBlock, position - blockStart);
      blockStart = NONE;
      openKeyLength = NONE;
    }
    return bytesHandedOver + position;
  }

  /** Hands over what is left. */
  protected final void flush() throws IOException {
    handOver(0);
  }

  private void handOver(int nextSize) throws IOException {
    bytesHandedOver = endBlock();
    chunk = position == 0 ? new byte[nextSize] : exchange(chunk, position, nextSize);
    position = 0;
  }

  /** Returns the encoded size of all values so far. */
  protected final long valueBytes() {
    return valueBytes;
  }

  protected final int largestBlock() {
    return largestBlock;
  }
}
