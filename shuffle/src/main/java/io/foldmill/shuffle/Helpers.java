package io.foldmill.shuffle;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The cores that a task may use besides its own.
 *
 * @param idleCores grows as other tasks end
 * @param executor starts all that it is given at once
 */
public record Helpers(IntSupplier idleCores, Executor executor) {
  public static final Helpers NONE = new Helpers(() -> 0, Runnable::run);

  public int count() {
    return idleCores.getAsInt();
  }

  /** Work on one item. */
  public interface Work<T, R> {
    R on(T item) throws IOException;
  }

  /**
   * Works on all items at once, the first on this thread. If that fails, helpers may still be at
   * work: closing the workspace stops them.
   */
  public <T, R> List<R> map(List<T> items, Work<T, R> work) throws IOException {
    List<FutureTask<R>> others = new ArrayList<>();
    for (T item : items.subList(1, items.size())) {
      FutureTask<R> task = new FutureTask<>(() -> work.on(item));
      others.add(task);
      executor.execute(task);
    }
    List<R> results = new ArrayList<>(List.of(work.on(items.get(0))));
    try {
      for (FutureTask<R> task : others) {
        results.add(task.get());
      }
    } catch (ExecutionException e) {
      throw rethrow(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The task was stopped.");
    }
    return results;
  }

  /** Throws what a helper met as if this thread had, or returns it if the caller must. */
  public static IOException rethrow(@Nullable Throwable failure) {
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure instanceof Error e) {
      throw e;
    }
    return failure instanceof IOException e ? e : new IOException(failure);
  }
}
