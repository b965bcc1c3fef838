package io.foldmill.shuffle.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the entries of the blocks that its subclass finds. See {@link BlockWriter}. */
public abstract class BlockReader implements Entries {
  private final Entry entry = new Entry();
  private int position;
  private int blockEnd;

  /** Calls {@link #enter} for the next block, or returns false if there is none. */
  protected abstract boolean nextBlock() throws IOException;

  /** Goes on with the block at this offset, and returns its length. */
  protected final int enter(byte[] chunk, int offset) {
    int length = Bytes.getInt(chunk, offset);
    entry.key = chunk;
    entry.values = chunk;
    position = offset + BlockWriter.HEADER;
    blockEnd = offset + length;
    return length;
  }

  @Override
  public final @Nullable Entry next() throws IOException {
    if (position == blockEnd && !nextBlock()) {
      return null;
    }
    byte[] chunk = entry.key;
    int at = entry.readKey(chunk, position);
    int length = (chunk[at] & 0xFF) << Byte.SIZE | (chunk[at + 1] & 0xFF);
    entry.valuesOffset = at + Short.BYTES;
    entry.valuesLength = length == BlockWriter.TO_END ? blockEnd - entry.valuesOffset : length;
    position = entry.valuesOffset + entry.valuesLength;
    return entry;
  }
}
