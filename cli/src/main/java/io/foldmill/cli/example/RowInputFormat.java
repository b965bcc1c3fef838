package io.foldmill.cli.example;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/** Reads the rows of the sort benchmark: a key of 10 bytes, then a value of 90. */
class RowInputFormat extends FileInputFormat<Text, Text> {
  static final int KEY_BYTES = 10;
  static final int VALUE_BYTES = 90;
  static final int ROW_BYTES = KEY_BYTES + VALUE_BYTES;

  private static final int BUFFER_BYTES = 128 * 1024;

  @Override
  public RecordReader<Text, Text> createRecordReader(InputSplit split, TaskAttemptContext context)
      throws IOException {
    FileSplit part = (FileSplit) split;
    return new Reader(
        part, part.getPath().getFileSystem(context.getConfiguration()).open(part.getPath()));
  }

  /** Reads the rows that start within a split. */
  private static final class Reader extends RecordReader<Text, Text> {
    private final FileSplit split;
    private final FSDataInputStream file;
    private final DataInputStream in;
    private final Text key = new Text();
    private final Text value = new Text();
    private long position;

    Reader(FileSplit split, FSDataInputStream file) {
      this.split = split;
      this.file = file;
      this.in = new DataInputStream(new BufferedInputStream(file, BUFFER_BYTES));
    }

    @Override
    public void initialize(InputSplit unused, TaskAttemptContext context) throws IOException {
      position = split.getStart() + Math.floorMod(-split.getStart(), ROW_BYTES);
      if (hasMore()) {
        file.seek(position);
      }
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      if (!hasMore()) {
        return false;
      }
      try {
        key.readWithKnownLength(in, KEY_BYTES);
        value.readWithKnownLength(in, VALUE_BYTES);
      } catch (EOFException e) {
        throw new EOFException(split.getPath() + " ends within a row of " + ROW_BYTES + " bytes.");
      }
      position += ROW_BYTES;
      return true;
    }

    private boolean hasMore() {
      return position < split.getStart() + split.getLength();
    }

    @Override
    public Text getCurrentKey() {
      return key;
    }

    @Override
    public Text getCurrentValue() {
      return value;
    }

    @Override
    public float getProgress() {
      return hasMore() ? (float) (position - split.getStart()) / split.getLength() : 1;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
