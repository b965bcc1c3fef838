package io.foldmill.shuffle;

/** The memory that all sorts, map outputs and merges of a process may hold together. */
public final class MemoryBudget {
  private static final MemoryBudget HEAP = new MemoryBudget(Runtime.getRuntime().maxMemory() / 2);

  private final long limit;

  private MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** Returns the one budget of this process. */
  public static MemoryBudget ofHeap() {
    return HEAP;
  }

  public static MemoryBudget ofBytes(long limit) {
    return new MemoryBudget(limit);
  }

  public long limit() {
    return limit;
  }
}
