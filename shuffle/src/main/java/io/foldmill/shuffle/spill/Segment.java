package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.format.Entries;

/**
 * The blocks of one partition within a run.
 *
 * @param valueBytes the encoded size of its values, which merging preserves
 */
public record Segment(Run run, long start, long end, long valueBytes) {
  public long length() {
    return end - start;
  }

  /** Returns a bound on the size of any of its blocks. */
  public int largestBlock() {
    return (int) Math.min(length(), run.largestBlock());
  }

  /** Returns the buffer that a reader needs, if on disk, to read {@code readSize} at a time. */
  public int bufferSize(int readSize) {
    return Math.max(largestBlock(), (int) Math.min(length(), readSize));
  }

  public Entries open(int readSize) {
    return new SegmentReader(this, bufferSize(readSize));
  }
}
