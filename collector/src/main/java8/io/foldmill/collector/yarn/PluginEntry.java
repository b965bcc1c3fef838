package io.foldmill.collector.yarn;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.slf4j.LoggerFactory;

/**
 * The collector that a job names to Hadoop. It hands the map to Foldmill's sort, or to Hadoop's on
 * a node that cannot load ours.
 *
 * <p>Hadoop has a list of fallbacks, but fails the task if a class on it is too new to load. So
 * this one class is compiled for Java 8.
 */
public final class PluginEntry<K, V> implements MapOutputCollector<K, V> {
  /** The group of the counters below. */
  public static final String COUNTER_GROUP = "Foldmill";

  /** Counts the maps that Foldmill sorted. */
  public static final String ACCELERATED = "Maps sorted by Foldmill";

  /** Counts the maps that Foldmill could not sort. */
  public static final String DECLINED =
      "Maps sorted by Hadoop: the node's Java or Hadoop is too old";

  private MapOutputCollector<K, V> chosen;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    String counter = ACCELERATED;
    try {
      chosen = new SortingPlugin<>(context);
    } catch (LinkageError e) {
      LoggerFactory.getLogger(PluginEntry.class)
          .warn("Using Hadoop's sort, since this node cannot load Foldmill's: {}", e.toString());
      chosen = new MapTask.MapOutputBuffer<>();
      counter = DECLINED;
    }
    chosen.init(context);
    context.getReporter().incrCounter(COUNTER_GROUP, counter, 1);
  }

  @Override
  public void collect(K key, V value, int partition) throws IOException, InterruptedException {
    chosen.collect(key, value, partition);
  }

  @Override
  public void flush() throws IOException, InterruptedException, ClassNotFoundException {
    chosen.flush();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    chosen.close();
  }
}
