package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.MemoryBudget;
import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.RecordBatch;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.PrefixOrder;
import io.foldmill.shuffle.sort.Sorter;
import java.io.IOException;

/**
 * Holds records and sorts them by partition and key, stably. It groups them by key bytes, so that
 * only distinct keys are sorted, until keys prove too rare for that to pay.
 *
 * <p>Only the task's thread ever passes the buffer's memory on. If the workspace is closed under a
 * task that is stuck, that memory goes to the garbage collector.
 */
public final class SortBuffer {
  /** A larger buffer would sort no faster, and would outgrow its addresses. */
  private static final long MOST_BYTES = 128 << 20;

  /** What a buffer may hold even when the budget is overdrawn. */
  private static final long LEAST_BYTES = 1 << 20;

  private static final long LEASE_STEP = 256 << 10;

  /** The hit rate is judged at this many groups, and whenever they have doubled. */
  private static final int FIRST_REVIEW = 1 << 16;

  /** Grouping stops if keys seem to be drawn from more than this many. */
  private static final double MOST_KEYS = 1 << 22;

  private final Workspace workspace;
  private final KeyOrder order;
  private final int partitions;
  private final long limit;
  private final MemoryBudget.Lease lease;
  private Storage storage;
  private long leasedBytes;
  private boolean overdrawn;
  private boolean grouping = true;
  private int groupsAtReview;
  private long recordsSinceReview;

  public SortBuffer(Workspace workspace, KeyOrder order, int partitions) throws IOException {
    this.workspace = workspace;
    this.order = order;
    this.partitions = partitions;
    // The other half is for arrays that have just doubled, and for the runs.
    limit = Math.min(workspace.share() / 2, MOST_BYTES);
    lease = workspace.own(workspace.budget().newLease());
    Storage parked = lease.unpark(Storage.class);
    storage = parked == null ? new Storage() : parked;
  }

  /** Adds a batch, and tells whether the buffer is full, and must be sorted and cleared. */
  public boolean add(RecordBatch batch) throws IOException {
    if (grouping) {
      group(batch);
    } else {
      storage.heads.addAll(batch);
    }
    if (storage.capacityBytes() > leasedBytes) {
      renewLease();
    }
    return storage.usedBytes() >= (overdrawn ? Math.min(limit, LEAST_BYTES) : limit);
  }

  private void group(RecordBatch batch) {
    int[] ids = storage.groups.addAll(batch);
    if (!(order instanceof PrefixOrder)) {
      storage.arrivals.addAll(ids, batch.size());
    }
    recordsSinceReview += batch.size();
    int groups = storage.groups.count();
    if (groups >= Math.max(FIRST_REVIEW, 2 * groupsAtReview)) {
      // With g of n equally likely keys seen, the hit rate is g / n.
      double hitRate = 1 - (groups - groupsAtReview) / (double) recordsSinceReview;
      grouping = hitRate >= groups / MOST_KEYS;
      groupsAtReview = groups;
      recordsSinceReview = 0;
    }
  }

  private void renewLease() throws IOException {
    leasedBytes = storage.capacityBytes() + LEASE_STEP;
    int loadedKeys = order instanceof PrefixOrder ? 0 : Sorter.LOADED_KEYS_BYTES;
    overdrawn = !lease.resize(leasedBytes + loadedKeys);
  }

  /** Returns the records in order. The buffer must be cleared before it takes more. */
  public SortedRecords sort() throws IOException {
    storage.groups.seal();
    int[] bounds = new int[partitions + 1];
    int[] ids = storage.sorter.sort(storage.heads, order, bounds, workspace);
    if (storage.arrivals.count() <= storage.groups.count()) {
      return new SortedRecords(storage, ids, bounds, null);
    }
    Interleaving interleaving = new Interleaving(storage, order);
    int[] steps = interleaving.steps(ids, bounds, workspace);
    return new SortedRecords(storage, steps, bounds, interleaving);
  }

  public void clear() throws IOException {
    if (overdrawn || storage.capacityBytes() > workspace.share()) {
      storage = new Storage();
    } else {
      storage.clear();
    }
    renewLease();
    grouping = true;
    groupsAtReview = 0;
    recordsSinceReview = 0;
  }

  /** Leaves the memory of a cleared buffer to the next task. The buffer must not be used again. */
  public void release() {
    workspace.disown(lease);
    lease.park(storage);
  }
}
