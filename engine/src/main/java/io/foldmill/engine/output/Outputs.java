package io.foldmill.engine.output;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Opens a task's output under either API. The writers are not thread-safe. */
public final class Outputs {
  private Outputs() {}

  public static <K, V> RecordWriter<K, V> open(
      OutputFormat<K, V> format, TaskAttemptContext context)
      throws IOException, InterruptedException {
    return format.getRecordWriter(context);
  }

  public static <K, V> org.apache.hadoop.mapred.RecordWriter<K, V> open(
      org.apache.hadoop.mapred.OutputFormat<K, V> format,
      JobConf conf,
      String name,
      Reporter reporter)
      throws IOException {
    return format.getRecordWriter(FileSystem.get(conf), conf, name, reporter);
  }
}
