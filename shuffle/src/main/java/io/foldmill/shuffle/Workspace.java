package io.foldmill.shuffle;

import java.io.InterruptedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one task works with, and the owner of all that it holds. Closing it from another thread
 * gives everything back, even if the task is stuck, and stops the task at its next heartbeat.
 */
public final class Workspace implements Resource {
  private final MemoryBudget budget;
  private final long share;
  private final ScratchFiles scratch;
  private final Runnable progress;
  private final Set<Resource> owned = new HashSet<>();
  private volatile boolean closed;

  /** Makes a workspace for one of {@code tasks} tasks that use the budget at once. */
  public Workspace(MemoryBudget budget, int tasks, ScratchFiles scratch, Runnable progress) {
    this.budget = budget;
    this.share = budget.limit() / tasks;
    this.scratch = scratch;
    this.progress = progress;
  }

  public MemoryBudget budget() {
    return budget;
  }

  /** Returns the bytes of working memory that this task should stay within. */
  public long share() {
    return share;
  }

  public ScratchFiles scratch() {
    return scratch;
  }

  /** Gives a sign of life, unless the task should stop. */
  public void heartbeat() throws InterruptedIOException {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw stopped();
    }
    progress.run();
  }

  /** Sees to it that the resource is closed with this workspace at the latest. */
  public <R extends Resource> R own(R resource) throws InterruptedIOException {
    synchronized (this) {
      if (!closed) {
        owned.add(resource);
        return resource;
      }
    }
    resource.close();
    throw stopped();
  }

  /** Lets the resource outlive this workspace. */
  public synchronized void disown(Resource resource) {
    owned.remove(resource);
  }

  /** Closes the resource now. */
  public void release(Resource resource) {
    disown(resource);
    resource.close();
  }

  @Override
  public void close() {
    List<Resource> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(owned);
      owned.clear();
    }
    for (Resource resource : left) {
      resource.close();
    }
  }

  private static InterruptedIOException stopped() {
    return new InterruptedIOException("The task was stopped.");
  }
}
