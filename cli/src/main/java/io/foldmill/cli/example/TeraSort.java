package io.foldmill.cli.example;

import static io.foldmill.cli.example.RowInputFormat.KEY_BYTES;
import static io.foldmill.cli.example.RowInputFormat.ROW_BYTES;

import io.foldmill.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Sorts rows by their key. The shuffle does the work; with several reducers, each gets a range of
 * keys, so that the part files are in order too.
 */
final class TeraSort {
  private static final String BOUNDARIES = "example.terasort.boundaries";
  private static final int SAMPLES_PER_REDUCER = 500;

  private TeraSort() {}

  static boolean run(Configuration conf, List<String> args) throws Exception {
    Job job = Job.getInstance(conf, "terasort");
    job.setJarByClass(TeraSort.class);
    FileInputFormat.setInputPaths(job, new Path(args.get(0)));
    job.setInputFormatClass(RowInputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setOutputFormatClass(RowOutputFormat.class);
    FileOutputFormat.setOutputPath(job, new Path(args.get(1)));
    if (job.getNumReduceTasks() > 1) {
      job.setPartitionerClass(RangePartitioner.class);
      job.getConfiguration().set(BOUNDARIES, String.join(",", boundaries(job)));
    }
    return job.waitForCompletion(true);
  }

  /**
   * Returns the first key of each reducer but the first, in hexadecimal, which sorts as it does.
   */
  private static List<String> boundaries(Job job) throws IOException {
    int reducers = job.getNumReduceTasks();
    List<String> sample = sample(job, (long) reducers * SAMPLES_PER_REDUCER);
    Collections.sort(sample);
    List<String> boundaries = new ArrayList<>();
    for (long reducer = 1; reducer < reducers && !sample.isEmpty(); reducer++) {
      boundaries.add(sample.get((int) (reducer * sample.size() / reducers)));
    }
    return boundaries;
  }

  /** Returns about this many keys, from rows that are spread evenly over the input. */
  private static List<String> sample(Job job, long size) throws IOException {
    List<InputSplit> splits = new RowInputFormat().getSplits(job);
    long bytes = splits.stream().mapToLong(split -> ((FileSplit) split).getLength()).sum();
    long stride = Math.max(1, bytes / ROW_BYTES / size) * ROW_BYTES;
    List<String> keys = new ArrayList<>();
    byte[] key = new byte[KEY_BYTES];
    for (InputSplit split : splits) {
      FileSplit part = (FileSplit) split;
      Path file = part.getPath();
      try (FSDataInputStream in = file.getFileSystem(job.getConfiguration()).open(file)) {
        long first = part.getStart() + Math.floorMod(-part.getStart(), stride);
        for (long at = first; at + KEY_BYTES <= part.getStart() + part.getLength(); at += stride) {
          in.readFully(at, key);
          keys.add(HexFormat.of().formatHex(key));
        }
      }
    }
    return keys;
  }

  static final class RangePartitioner extends Partitioner<Text, Text> implements Configurable {
    private Configuration conf = new Configuration(false);
    private Text[] boundaries = {};

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
      this.boundaries =
          Arrays.stream(conf.getTrimmedStrings(BOUNDARIES))
              .map(hex -> new Text(HexFormat.of().parseHex(hex)))
              .toArray(Text[]::new);
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public int getPartition(Text key, Text value, int partitions) {
      int found = Arrays.binarySearch(boundaries, key);
      return Math.abs(found + 1);
    }
  }
}
