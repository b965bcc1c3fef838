package io.foldmill.collector;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.Reducer;

/** One partition of all map outputs, merged and grouped for a reducer. */
public final class ReduceInput<K, V> implements Closeable {
  public ReduceInput(TaskScope scope, List<MapOutput> byMapNumber, int partition)
      throws IOException {}

  public <KO, VO> void feed(
      Reducer<K, V, KO, VO> reducer, RecordWriter<KO, VO> writer, OutputCommitter committer)
      throws IOException, InterruptedException {
    throw new UnsupportedOperationException();
  }

  public <KO, VO> void feed(
      org.apache.hadoop.mapred.Reducer<K, V, KO, VO> reducer, OutputCollector<KO, VO> output)
      throws IOException {
    throw new UnsupportedOperationException();
  }

  public float progress() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
