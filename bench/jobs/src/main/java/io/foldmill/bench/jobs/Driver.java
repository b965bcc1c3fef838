package io.foldmill.bench.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;

/** A program that takes Hadoop's generic options, an input folder and an output folder. */
abstract class Driver extends Configured implements Tool {
  /** Sets the job's classes. */
  abstract void define(Job job) throws IOException;

  @Override
  public int run(String[] args) throws Exception {
    return run(Job.getInstance(getConf()), new Path(args[0]), new Path(args[1])) ? 0 : 1;
  }

  final boolean run(Job job, Path input, Path output) throws Exception {
    job.setJobName(getClass().getSimpleName());
    job.setJarByClass(getClass());
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
    define(job);
    return job.waitForCompletion(true);
  }
}
