package io.foldmill.bench.jobs;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.util.ToolRunner;

/** Keeps the lines that contain "ab". It has no reducer. */
public class Filter extends Driver {
  public static class FilterMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().contains("ab")) {
        context.write(line, NullWritable.get());
      }
    }
  }

  @Override
  void define(Job job) {
    job.setMapperClass(FilterMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Filter(), args));
  }
}
