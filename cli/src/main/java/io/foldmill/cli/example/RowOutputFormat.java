package io.foldmill.cli.example;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Writes the bytes of each key and value, with nothing between them. */
final class RowOutputFormat extends FileOutputFormat<Text, Text> {
  private static final int BUFFER_BYTES = 128 * 1024;

  @Override
  public RecordWriter<Text, Text> getRecordWriter(TaskAttemptContext context) throws IOException {
    Path file = getDefaultWorkFile(context, "");
    OutputStream out =
        new BufferedOutputStream(
            file.getFileSystem(context.getConfiguration()).create(file), BUFFER_BYTES);
    return new RecordWriter<>() {
      @Override
      public void write(Text key, Text value) throws IOException {
        out.write(key.getBytes(), 0, key.getLength());
        out.write(value.getBytes(), 0, value.getLength());
      }

      @Override
      public void close(TaskAttemptContext unused) throws IOException {
        out.close();
      }
    };
  }
}
