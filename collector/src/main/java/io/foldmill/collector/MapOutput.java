package io.foldmill.collector;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/** The sorted output of one map. */
public final class MapOutput implements Closeable {
  /** Takes one serialized record. The arrays are only valid during the call. */
  public interface RecordVisitor {
    void visit(
        byte[] key, int keyOffset, int keyLength, byte[] value, int valueOffset, int valueLength)
        throws IOException;
  }

  public Path persist() throws IOException {
    throw new UnsupportedOperationException();
  }

  public static MapOutput open(Path file) throws IOException {
    throw new UnsupportedOperationException();
  }

  public boolean isStoredIn(Path file) {
    throw new UnsupportedOperationException();
  }

  /** Walks a partition's records in order. The scope supplies the comparator. */
  public void forEachRecord(TaskScope scope, int partition, RecordVisitor visitor)
      throws IOException {
    throw new UnsupportedOperationException();
  }

  public long records(int partition) throws IOException {
    throw new UnsupportedOperationException();
  }

  /** Returns the size of a partition's serialized keys and values. */
  public long bytes(int partition) throws IOException {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
