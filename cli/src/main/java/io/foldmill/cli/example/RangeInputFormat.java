package io.foldmill.cli.example;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Input without files: the numbers from 0 up to a count, dealt to the maps in runs. */
final class RangeInputFormat extends InputFormat<LongWritable, NullWritable> {
  private static final String COUNT = "example.range.count";
  private static final String MAPS = "example.range.maps";

  static void configure(Job job, long count, long maps) {
    job.setInputFormatClass(RangeInputFormat.class);
    job.getConfiguration().setLong(COUNT, count);
    job.getConfiguration().setLong(MAPS, maps);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    long count = job.getConfiguration().getLong(COUNT, 0);
    long maps = job.getConfiguration().getLong(MAPS, 1);
    List<InputSplit> ranges = new ArrayList<>();
    long first = 0;
    for (long map = 0; map < maps; map++) {
      // Maps are numbered longest split first, so the longer runs must be the earlier ones.
      long length = count / maps + (map < count % maps ? 1 : 0);
      ranges.add(new Range(first, length));
      first += length;
    }
    return ranges;
  }

  @Override
  public RecordReader<LongWritable, NullWritable> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new Reader((Range) split);
  }

  static final class Range extends InputSplit implements Writable {
    private long first;
    private long length;

    Range() {}

    Range(long first, long length) {
      this.first = first;
      this.length = length;
    }

    @Override
    public long getLength() {
      return length;
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(first);
      out.writeLong(length);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      first = in.readLong();
      length = in.readLong();
    }

    @Override
    public String toString() {
      return length + " numbers from " + first;
    }
  }

  private static final class Reader extends RecordReader<LongWritable, NullWritable> {
    private final Range range;
    private final LongWritable number = new LongWritable();
    private long done;

    Reader(Range range) {
      this.range = range;
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() {
      if (done == range.length) {
        return false;
      }
      number.set(range.first + done++);
      return true;
    }

    @Override
    public LongWritable getCurrentKey() {
      return number;
    }

    @Override
    public NullWritable getCurrentValue() {
      return NullWritable.get();
    }

    @Override
    public float getProgress() {
      return range.length == 0 ? 1 : (float) done / range.length;
    }

    @Override
    public void close() {}
  }
}
