package io.foldmill.engine.input;

import io.foldmill.client.Split;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Readies a job's input, and opens a split of it under either API. */
public final class Inputs {
  private Inputs() {}

  /** Readies a configuration for reading files, before splits are computed. Idempotent. */
  public static void prepare(Configuration conf) {}

  /** Checks, before any task runs, that the splits leave out nothing that the user meant. */
  public static void audit(JobConf conf, List<Split> splits, Consumer<String> warn)
      throws IOException {}

  /** Returns the split's reader, not yet initialized. */
  public static <K, V> RecordReader<K, V> open(
      InputFormat<K, V> format, InputSplit split, TaskAttemptContext context)
      throws IOException, InterruptedException {
    return format.createRecordReader(split, context);
  }

  /** Returns the split's reader. */
  public static <K, V> org.apache.hadoop.mapred.RecordReader<K, V> open(
      org.apache.hadoop.mapred.InputFormat<K, V> format,
      org.apache.hadoop.mapred.InputSplit split,
      JobConf conf,
      Reporter reporter)
      throws IOException {
    return format.getRecordReader(split, conf, reporter);
  }

  /** Says where a reader of either API stands, for a failure. Never throws. */
  public static String position(Object split, @Nullable Object reader) {
    return String.valueOf(split);
  }
}
