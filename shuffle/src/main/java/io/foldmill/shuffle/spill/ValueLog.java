package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.BlockWriter;
import io.foldmill.shuffle.format.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values that are kept to be replayed, however many. Values are numbered from zero. */
public final class ValueLog {
  /** A run, and the number of the first value after it. */
  private record Part(Run run, long end) {}

  private final Workspace workspace;
  private final List<Part> parts = new ArrayList<>();
  private @Nullable RunWriter writer;
  private long size;
  private long firstKept;
  private long firstWanted;

  private @Nullable Records replay;
  private int replayPart;
  private long nextReplayed;

  public ValueLog(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Adds a value. A replay, if any, must have ended. */
  public void add(byte[] value, int offset, int length) throws IOException {
    if (writer == null) {
      writer = RunWriter.begin(workspace, 1);
    }
    writer.add(value, offset, 0, length);
    nextReplayed = ++size;
  }

  /** Begins a replay of all values that are still wanted. */
  public void rewind() throws IOException {
    if (writer != null) {
      writer.endPartition();
      parts.add(new Part(writer.finish(), size));
      writer = null;
    }
    while (!parts.isEmpty() && parts.get(0).end() <= firstWanted) {
      Part passed = parts.remove(0);
      firstKept = passed.end();
      workspace.release(passed.run());
    }
    replay = null;
    replayPart = -1;
    nextReplayed = firstKept;
    while (nextReplayed < firstWanted) {
      next();
    }
  }

  public boolean hasNext() {
    return nextReplayed < size;
  }

  /** Returns a cursor that stands on the replay's next value. */
  public Records next() throws IOException {
    while (replay == null || !replay.next()) {
      replay = new Records(parts.get(++replayPart).run().segment(0).open(BlockWriter.CHUNK));
    }
    nextReplayed++;
    return replay;
  }

  /** Makes later replays begin with the value that was replayed last. */
  public void dropBeforeLastReplayed() {
    firstWanted = Math.max(firstWanted, nextReplayed - 1);
  }

  public void clear() {
    if (size == 0) {
      return;
    }
    if (writer != null) {
      workspace.release(writer);
      writer = null;
    }
    for (Part part : parts) {
      workspace.release(part.run());
    }
    parts.clear();
    replay = null;
    size = 0;
    firstKept = 0;
    firstWanted = 0;
    nextReplayed = 0;
  }
}
