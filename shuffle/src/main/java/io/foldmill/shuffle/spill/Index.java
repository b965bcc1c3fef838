package io.foldmill.shuffle.spill;

/** Where each partition of a run starts, and how many bytes its values take. */
final class Index {
  /** For each partition and for the end: the lengths of the blocks and of the values before it. */
  private final long[] totals;

  private int ended;

  Index(int partitions) {
    totals = new long[2 * (partitions + 1)];
  }

  /** Ends the next partition, given the totals so far. */
  void endPartition(long blockBytes, long valueBytes) {
    ended++;
    totals[2 * ended] = blockBytes;
    totals[2 * ended + 1] = valueBytes;
  }

  long start(int partition) {
    return totals[2 * partition];
  }

  long valueBytes(int partition) {
    return totals[2 * partition + 3] - totals[2 * partition + 1];
  }

  long memoryBytes() {
    return (long) totals.length * Long.BYTES;
  }
}
