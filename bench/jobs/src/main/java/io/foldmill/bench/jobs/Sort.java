package io.foldmill.bench.jobs;

import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * Sorts text keys with their values: lines split at a tab, or sequence files if {@code
 * sort.sequence} is set.
 */
public class Sort extends Driver {
  @Override
  void define(Job job) {
    if (getConf().getBoolean("sort.sequence", false)) {
      job.setInputFormatClass(SequenceFileInputFormat.class);
      job.setOutputFormatClass(SequenceFileOutputFormat.class);
    } else {
      job.setInputFormatClass(KeyValueTextInputFormat.class);
    }
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Sort(), args));
  }
}
