package io.foldmill.collector;

import io.foldmill.shuffle.Workspace;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;

/** All that differs between feeding a reducer and feeding a combiner, whichever the API. */
record Feed<K, V>(
    Schema<K, V> schema,
    Workspace workspace,
    KeyComparator<K> grouping,
    Counter groups,
    Counter records) {

  static <K, V> Feed<K, V> toReducer(Schema<K, V> schema, Workspace workspace) {
    Reporter reporter = schema.scope.reporter();
    return new Feed<>(
        schema,
        workspace,
        schema.grouping(MRJobConfig.GROUP_COMPARATOR_CLASS),
        reporter.getCounter(TaskCounter.REDUCE_INPUT_GROUPS),
        reporter.getCounter(TaskCounter.REDUCE_INPUT_RECORDS));
  }

  static <K, V> Feed<K, V> toCombiner(Schema<K, V> schema, Workspace workspace) {
    return new Feed<>(
        schema,
        workspace,
        schema.grouping(MRJobConfig.COMBINER_GROUP_COMPARATOR_CLASS),
        new Uncounted(),
        schema.scope.reporter().getCounter(TaskCounter.COMBINE_INPUT_RECORDS));
  }

  /** Hadoop has no counter for a combiner's groups. */
  private static final class Uncounted extends Counters.Counter {
    @Override
    public void increment(long amount) {}
  }
}
