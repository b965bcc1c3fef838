package io.foldmill.collector;

import java.io.Closeable;
import java.io.IOException;

/** Takes the records of one map and turns them into its sorted, combined output. */
public final class SortingCollector<K, V> implements Closeable {
  public SortingCollector(TaskScope scope) throws IOException {}

  public void collect(K key, V value, int partition) throws IOException {
    throw new UnsupportedOperationException();
  }

  public MapOutput finish() throws IOException {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
