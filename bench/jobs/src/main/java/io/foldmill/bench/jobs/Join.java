package io.foldmill.bench.jobs;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * Joins {@code customer,name} with {@code customer,amount} in the reducer, and totals each
 * customer's orders.
 */
public class Join extends Driver {
  private abstract static class TaggingMapper extends Mapper<LongWritable, Text, Text, Text> {
    private final Text customer = new Text();
    private final Text tagged = new Text();

    abstract String tag();

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      customer.set(fields[0]);
      tagged.set(tag() + fields[1]);
      context.write(customer, tagged);
    }
  }

  public static class CustomerMapper extends TaggingMapper {
    @Override
    String tag() {
      return "C";
    }
  }

  public static class OrderMapper extends TaggingMapper {
    @Override
    String tag() {
      return "O";
    }
  }

  public static class JoinReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text customer, Iterable<Text> rows, Context context)
        throws IOException, InterruptedException {
      String name = "";
      long total = 0;
      for (Text row : rows) {
        String text = row.toString();
        if (text.startsWith("C")) {
          name = text.substring(1);
        } else {
          total += Long.parseLong(text.substring(1));
        }
      }
      context.write(customer, new Text(name + "\t" + total));
    }
  }

  @Override
  void define(Job job) {
    Path input = FileInputFormat.getInputPaths(job)[0];
    MultipleInputs.addInputPath(
        job, new Path(input, "customers"), TextInputFormat.class, CustomerMapper.class);
    MultipleInputs.addInputPath(
        job, new Path(input, "orders"), TextInputFormat.class, OrderMapper.class);
    job.setReducerClass(JoinReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Join(), args));
  }
}
