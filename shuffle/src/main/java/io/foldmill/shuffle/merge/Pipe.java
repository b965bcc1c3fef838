package io.foldmill.shuffle.merge;

import io.foldmill.shuffle.Helpers;
import io.foldmill.shuffle.Resource;
import io.foldmill.shuffle.format.BlockReader;
import io.foldmill.shuffle.format.BlockWriter;
import io.foldmill.shuffle.format.Entries;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A stream that a helper thread reads ahead, by a few chunks at most. The helper does {@link #run};
 * whatever it throws reaches the reader in its place in the stream.
 */
final class Pipe extends BlockReader implements Runnable, Resource {
  private static final int DEPTH = 8;

  /** The queue, and a chunk at either end. */
  static final int CHUNKS = DEPTH + 2;

  private final Entries source;
  private final Deque<byte[]> full = new ArrayDeque<>();
  private final Deque<byte[]> empty = new ArrayDeque<>();
  private byte @Nullable [] beingRead;
  private @Nullable Throwable failure;
  private boolean ended;
  private boolean closed;

  Pipe(Entries source) {
    this.source = source;
  }

  @Override
  public void run() {
    Throwable thrown = null;
    try {
      new Filler().fill();
    } catch (Throwable e) {
      thrown = e;
    }
    synchronized (this) {
      failure = thrown;
      ended = true;
      notifyAll();
    }
  }

  private final class Filler extends BlockWriter {
    void fill() throws IOException {
      addAll(source);
      flush();
    }

    /** No block is ended early here, so each chunk is one block. */
    @Override
    protected byte[] exchange(byte[] chunk, int length, int nextSize) throws IOException {
      byte[] used = put(chunk);
      return used != null && used.length == nextSize ? used : new byte[nextSize];
    }
  }

  /** Queues a chunk, and returns one that has been read, if there is any. */
  private synchronized byte @Nullable [] put(byte[] chunk) throws InterruptedIOException {
    while (full.size() == DEPTH || closed) {
      await();
    }
    full.add(chunk);
    notifyAll();
    return empty.poll();
  }

  @Override
  protected synchronized boolean nextBlock() throws IOException {
    if (beingRead != null) {
      empty.add(beingRead);
      beingRead = null;
    }
    while (full.isEmpty() && !ended) {
      await();
    }
    if (full.isEmpty()) {
      if (failure != null) {
        throw Helpers.rethrow(failure);
      }
      return false;
    }
    beingRead = full.remove();
    if (full.size() == DEPTH / 2) { // Waking the helper costs this thread time, so do it rarely.
      notifyAll();
    }
    enter(beingRead, 0);
    return true;
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private void await() throws InterruptedIOException {
    try {
      if (!closed) {
        wait();
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new InterruptedIOException("The merge was stopped.");
  }

  /** Stops the helper at its next chunk. It is not waited for: a comparator may be stuck. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }
}
