package io.foldmill.bench.jobs;

import io.foldmill.bench.jobs.WordCount.SumReducer;
import java.io.IOException;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.util.ToolRunner;

/**
 * Sums lines of {@code key,amount} with no combiner. The setting {@code sum.key} gives the key's
 * type.
 */
public class SumByKey extends Driver {
  private abstract static class AmountMapper<K> extends Mapper<LongWritable, Text, K, IntWritable> {
    private final IntWritable amount = new IntWritable();

    abstract K parse(String key);

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      amount.set(Integer.parseInt(fields[1]));
      context.write(parse(fields[0]), amount);
    }
  }

  public static class TextKeys extends AmountMapper<Text> {
    @Override
    Text parse(String key) {
      return new Text(key);
    }
  }

  public static class IntKeys extends AmountMapper<IntWritable> {
    @Override
    IntWritable parse(String key) {
      return new IntWritable(Integer.parseInt(key));
    }
  }

  public static class DoubleKeys extends AmountMapper<DoubleWritable> {
    @Override
    DoubleWritable parse(String key) {
      return new DoubleWritable(Double.parseDouble(key) / 100);
    }
  }

  @Override
  void define(Job job) {
    switch (getConf().get("sum.key", "text")) {
      case "int" -> define(job, IntKeys.class, IntWritable.class);
      case "double" -> define(job, DoubleKeys.class, DoubleWritable.class);
      default -> define(job, TextKeys.class, Text.class);
    }
  }

  private static <K> void define(Job job, Class<? extends AmountMapper<K>> mapper, Class<K> key) {
    job.setMapperClass(mapper);
    job.setReducerClass(SumReducer.class);
    job.setOutputKeyClass(key);
    job.setOutputValueClass(IntWritable.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new SumByKey(), args));
  }
}
