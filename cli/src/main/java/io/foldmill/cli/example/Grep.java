package io.foldmill.cli.example;

import io.foldmill.Job;
import io.foldmill.cli.console.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.map.RegexMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Two jobs in a row: one counts the matches of a pattern, and one ranks them by their count. */
final class Grep {
  private Grep() {}

  static boolean run(Configuration conf, List<String> args) throws Exception {
    long group = args.size() > 3 ? Example.count("GROUP", args.get(3)) : 0;
    checkPattern(args.get(2), group);
    conf.set(RegexMapper.PATTERN, args.get(2));
    conf.setLong(RegexMapper.GROUP, group);

    Path output = new Path(args.get(1));
    Path counts = output.suffix("-counts-" + Long.toHexString(System.nanoTime()));
    try {
      return counting(conf, args.get(0), counts).waitForCompletion(true)
          && ranking(conf, counts, output).waitForCompletion(true);
    } finally {
      counts.getFileSystem(conf).delete(counts, true);
    }
  }

  private static void checkPattern(String regex, long group) {
    try {
      if (group > Pattern.compile(regex).matcher("").groupCount()) {
        throw new UsageException("The pattern " + regex + " has no group " + group + ".");
      }
    } catch (PatternSyntaxException e) {
      throw new UsageException(regex + " is no regular expression: " + e.getDescription() + ".");
    }
  }

  private static Job counting(Configuration conf, String inputs, Path counts) throws IOException {
    Job job = Job.getInstance(conf, "grep: count");
    job.setJarByClass(Grep.class);
    FileInputFormat.setInputPaths(job, inputs);
    job.setMapperClass(RegexMapper.class);
    job.setCombinerClass(LongSumReducer.class);
    job.setReducerClass(LongSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);
    FileOutputFormat.setOutputPath(job, counts);
    return job;
  }

  private static Job ranking(Configuration conf, Path counts, Path output) throws IOException {
    Job job = Job.getInstance(conf, "grep: rank");
    job.setJarByClass(Grep.class);
    FileInputFormat.setInputPaths(job, counts);
    job.setInputFormatClass(SequenceFileInputFormat.class);
    job.setMapperClass(InverseMapper.class);
    job.setSortComparatorClass(LongWritable.DecreasingComparator.class);
    job.setNumReduceTasks(1);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(Text.class);
    FileOutputFormat.setOutputPath(job, output);
    return job;
  }
}
