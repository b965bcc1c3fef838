package io.foldmill.shuffle;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all sorts, map outputs and merges of a process may hold together.
 *
 * <p>Nobody waits for memory, so nobody deadlocks. Finished runs live in whatever is free. Working
 * memory takes precedence: it displaces parked buffers, then sends the oldest runs to disk, and if
 * that is not enough it overdraws and is told to shrink.
 *
 * <p>Lock order: a run, then the budget. Evictions are called with neither held.
 */
public final class MemoryBudget {
  /** The rest is for the user's code, and for the garbage collector to work in. */
  private static final double SHARE_OF_HEAP = 0.4;

  private static final MemoryBudget HEAP =
      new MemoryBudget((long) (Runtime.getRuntime().maxMemory() * SHARE_OF_HEAP));

  /** Contents that can move to disk. */
  public interface Evictable {
    /** Moves the contents to disk, and closes their lease. */
    void evict() throws IOException;
  }

  private record Parked(Object contents, long bytes) {}

  private final long limit;
  private final Map<Lease, Evictable> evictable = new LinkedHashMap<>();
  private final Deque<Parked> parked = new ArrayDeque<>();
  private long leasedBytes;
  private long parkedBytes;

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

  public synchronized long reservedBytes() {
    return leasedBytes + parkedBytes;
  }

  /** Returns a lease of no bytes yet. */
  public Lease newLease() {
    return new Lease();
  }

  /** Drops parked buffers until {@code more} bytes fit, and tells whether they do. */
  private boolean fits(long more) {
    while (leasedBytes + parkedBytes + more > limit && !parked.isEmpty()) {
      parkedBytes -= parked.removeLast().bytes();
    }
    return leasedBytes + more <= limit;
  }

  private boolean evictUntilWithinLimit() throws IOException {
    while (true) {
      Evictable victim;
      synchronized (this) {
        if (fits(0)) {
          return true;
        }
        Iterator<Evictable> oldestFirst = evictable.values().iterator();
        if (!oldestFirst.hasNext()) {
          return false;
        }
        victim = oldestFirst.next();
        oldestFirst.remove();
      }
      victim.evict();
    }
  }

  /** One holder's part of the budget. Once closed, it holds nothing, whatever is asked of it. */
  public final class Lease implements Resource {
    private long bytes;
    private boolean closed;

    private Lease() {}

    /** Takes more bytes, but only if they are free. */
    public boolean tryGrow(long more) {
      synchronized (MemoryBudget.this) {
        boolean granted = fits(more);
        if (granted) {
          hold(bytes + more);
        }
        return granted;
      }
    }

    /** Sets the size, evicting others as needed. Returns false if the budget is overdrawn. */
    public boolean resize(long size) throws IOException {
      synchronized (MemoryBudget.this) {
        hold(size);
      }
      return evictUntilWithinLimit();
    }

    /** Lets the budget take this lease back when it needs the room. */
    public void allowEviction(Evictable contents) {
      synchronized (MemoryBudget.this) {
        if (!closed) {
          evictable.put(this, contents);
        }
      }
    }

    /**
     * Closes this lease and leaves its contents for the next task, which saves the garbage
     * collector from copying and then collecting them. They are dropped when their room is needed,
     * or when nothing else is leased.
     */
    public void park(Object contents) {
      synchronized (MemoryBudget.this) {
        if (!closed) {
          parked.addFirst(new Parked(contents, bytes));
          parkedBytes += bytes;
          close();
          fits(0);
        }
      }
    }

    /** Takes over the contents that were parked last, with their bytes. */
    public <T> @Nullable T unpark(Class<T> type) {
      synchronized (MemoryBudget.this) {
        Parked last = parked.pollFirst();
        if (last == null) {
          return null;
        }
        parkedBytes -= last.bytes();
        hold(bytes + last.bytes());
        return type.cast(last.contents());
      }
    }

    @Override
    public void close() {
      synchronized (MemoryBudget.this) {
        hold(0);
        closed = true;
        evictable.remove(this);
        if (leasedBytes == 0) {
          parked.clear();
          parkedBytes = 0;
        }
      }
    }

    private void hold(long size) {
      if (!closed) {
        leasedBytes += size - bytes;
        bytes = size;
      }
    }
  }
}
