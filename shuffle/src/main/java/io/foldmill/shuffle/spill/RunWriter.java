package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.MemoryBudget;
import io.foldmill.shuffle.Resource;
import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.BlockWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run, partition by partition: to memory while the budget has some free, and else to a
 * file. It never evicts, since one run on disk is as good as another.
 */
public final class RunWriter extends BlockWriter implements Resource {
  /** Roughly the objects around a run's chunks, which count when runs are many and tiny. */
  private static final int RUN_OVERHEAD = 256;

  private final Workspace workspace;
  private final int partitions;
  private final Index index;
  private final MemoryBudget.Lease lease;
  private final List<byte[]> chunks = new ArrayList<>();
  private long[] chunkStarts = new long[8];
  private @Nullable RunFile file;

  private RunWriter(Workspace workspace, int partitions) {
    this.workspace = workspace;
    this.partitions = partitions;
    index = new Index(partitions);
    lease = workspace.budget().newLease();
  }

  /** Begins a run. It and its writer belong to the workspace. */
  public static RunWriter begin(Workspace workspace, int partitions) throws IOException {
    return workspace.own(new RunWriter(workspace, partitions));
  }

  /** Must be called once for each partition, also for an empty one. */
  public void endPartition() {
    index.endPartition(endBlock(), valueBytes());
  }

  @Override
  protected synchronized byte[] exchange(byte[] full, int length, int nextSize) throws IOException {
    workspace.heartbeat();
    boolean wasteful = length < full.length - full.length / 8;
    if (file != null || !lease.tryGrow(wasteful ? length : full.length)) {
      moveToDisk().writeBlocks(full, length);
    } else if (wasteful) {
      keep(Arrays.copyOf(full, length), length);
    } else {
      keep(full, length);
      return new byte[nextSize];
    }
    return full.length == nextSize ? full : new byte[nextSize];
  }

  private void keep(byte[] chunk, int length) {
    chunks.add(chunk);
    int count = chunks.size();
    if (count == chunkStarts.length) {
      chunkStarts = Arrays.copyOf(chunkStarts, 2 * count);
    }
    chunkStarts[count] = chunkStarts[count - 1] + length;
  }

  private RunFile moveToDisk() throws IOException {
    if (file == null) {
      file = new RunFile(workspace.scratch().next());
      for (int i = 0; i < chunks.size(); i++) {
        file.writeBlocks(chunks.get(i), (int) (chunkStarts[i + 1] - chunkStarts[i]));
      }
      chunks.clear();
      lease.close();
    }
    return file;
  }

  public synchronized Run finish() throws IOException {
    workspace.heartbeat();
    flush();
    Shape shape = new Shape(partitions, endBlock(), largestBlock());
    Run run;
    if (file == null && lease.tryGrow(index.memoryBytes() + RUN_OVERHEAD)) {
      InMemory contents = new InMemory(chunks.toArray(new byte[0][]), chunkStarts, index, shape);
      run = new Run(contents, lease, workspace.scratch());
      lease.allowEviction(run);
    } else {
      RunFile target = moveToDisk();
      target.writeIndex(index, partitions);
      run = new Run(target.endRun(shape, 0), true);
      target.finish();
    }
    workspace.disown(this);
    return workspace.own(run);
  }

  /** Discards a run that was not finished. */
  @Override
  public synchronized void close() {
    chunks.clear();
    lease.close();
    if (file != null) {
      file.discard();
    }
  }
}
