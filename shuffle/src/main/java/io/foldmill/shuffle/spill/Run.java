package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.MemoryBudget;
import io.foldmill.shuffle.Resource;
import io.foldmill.shuffle.ScratchFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Entries by partition, written once and read by any number of threads. A run may move from memory
 * to disk at any moment; its readers follow at their next block.
 */
public final class Run implements Resource, MemoryBudget.Evictable {
  private final Shape shape;
  private final MemoryBudget.@Nullable Lease lease;
  private final @Nullable ScratchFiles scratch;
  private volatile @Nullable Contents contents;
  private boolean ownsFile;

  Run(InMemory contents, MemoryBudget.Lease lease, ScratchFiles scratch) {
    this.contents = contents;
    this.lease = lease;
    this.scratch = scratch;
    shape = contents.shape();
    ownsFile = true;
  }

  Run(OnDisk contents, boolean ownsFile) {
    this.contents = contents;
    this.ownsFile = ownsFile;
    shape = contents.shape();
    lease = null;
    scratch = null;
  }

  /** Returns the runs that were persisted to a file. Closing them leaves the file. */
  public static List<Run> open(Path file) throws IOException {
    List<Run> runs = new ArrayList<>();
    for (OnDisk contents : OnDisk.allIn(file)) {
      runs.add(new Run(contents, false));
    }
    return runs;
  }

  /** Moves one or more new runs into one file, which from then on is the caller's to delete. */
  public static Path persist(List<Run> runs, ScratchFiles scratch) throws IOException {
    if (runs.size() == 1) {
      return runs.get(0).giveAwayFile();
    }
    List<OnDisk> copies = write(runs, scratch);
    for (int i = 0; i < runs.size(); i++) {
      runs.get(i).moveTo(copies.get(i), false);
    }
    return copies.get(0).file();
  }

  private synchronized Path giveAwayFile() throws IOException {
    evict();
    ownsFile = false;
    return ((OnDisk) contents()).file();
  }

  private static List<OnDisk> write(List<Run> runs, ScratchFiles scratch) throws IOException {
    RunFile file = new RunFile(scratch.next());
    try {
      List<OnDisk> copies = new ArrayList<>();
      for (Run run : runs) {
        copies.add(run.contents().writeTo(file, runs.size() - copies.size() - 1));
      }
      file.finish();
      return copies;
    } catch (IOException | RuntimeException | Error e) {
      file.discard();
      throw e;
    }
  }

  @Override
  public synchronized void evict() throws IOException {
    if (contents instanceof InMemory) {
      moveTo(write(List.of(this), Objects.requireNonNull(scratch)).get(0), true);
    }
  }

  private synchronized void moveTo(@Nullable OnDisk target, boolean owned) {
    Contents old = contents;
    contents = target;
    if (ownsFile && old instanceof OnDisk onDisk) {
      RunFile.delete(onDisk.file());
    }
    ownsFile = owned;
    if (lease != null) {
      lease.close();
    }
  }

  public Segment segment(int partition) throws IOException {
    return contents().segment(this, Objects.checkIndex(partition, shape.partitions()));
  }

  /** Returns the size of all blocks. */
  public long length() {
    return shape.length();
  }

  public boolean isInMemory() {
    return contents instanceof InMemory;
  }

  public boolean isStoredIn(Path file) {
    return contents instanceof OnDisk onDisk && onDisk.file().equals(file);
  }

  int largestBlock() {
    return shape.largestBlock();
  }

  Contents contents() throws IOException {
    Contents current = contents;
    if (current == null) {
      throw new IOException("A map's output was read after it had been discarded.");
    }
    return current;
  }

  @Override
  public void close() {
    moveTo(null, false);
  }
}
