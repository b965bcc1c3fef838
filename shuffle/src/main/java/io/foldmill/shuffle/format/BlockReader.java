package io.foldmill.shuffle.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the entries of the blocks that its subclass finds. See {@link BlockWriter}. */
public abstract class BlockReader implements Entries {
  /** A merge reads more streams than the processor can follow, so each fetches this far ahead. */
  private static final int PREFETCH = 1024;

  private static final int CACHE_LINE = 64;

  private final Entry entry = new Entry();
  private int position;
  private int blockEnd;
  private int prefetchedEnd;

  @SuppressWarnings("UnusedVariable") // Java has no prefetch, and drops a load that goes nowhere.
  private int prefetched;

  /** Calls {@link #enter} for the next block, or returns false if there is none. */
  protected abstract boolean nextBlock() throws IOException;

  /** Goes on with the block at this offset, and returns its length. */
  protected final int enter(byte[] chunk, int offset) {
    int length = Bytes.getInt(chunk, offset);
    entry.key = chunk;
    entry.values = chunk;
    position = offset + BlockWriter.HEADER;
    blockEnd = offset + length;
    prefetchedEnd = position;
    return length;
  }

  @Override
  public final @Nullable Entry next() throws IOException {
    if (position >= prefetchedEnd && !prefetch()) {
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

  /** Returns false at the end. */
  private boolean prefetch() throws IOException {
    if (position == blockEnd && !nextBlock()) {
      return false;
    }
    int end = Math.min(position + PREFETCH, blockEnd);
    int sum = 0;
    for (int at = position; at < end; at += CACHE_LINE) {
      sum += entry.key[at];
    }
    prefetched = sum;
    prefetchedEnd = end == blockEnd ? end : end - CACHE_LINE;
    return true;
  }
}
