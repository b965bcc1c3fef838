package io.foldmill.bench.jobs;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * Ten rounds of PageRank over lines of {@code page<TAB>rank link link ...}. Ranks are whole
 * millionths, so that their sums do not depend on the order of values.
 */
public class PageRank extends Driver {
  private static final int ROUNDS = 10;

  public static class ShareMapper extends Mapper<Text, Text, Text, Text> {
    private final Text target = new Text();
    private final Text message = new Text();

    @Override
    public void map(Text page, Text node, Context context)
        throws IOException, InterruptedException {
      String text = node.toString();
      String[] fields = text.split(" ");
      message.set(text.substring(fields[0].length()));
      context.write(page, message);
      message.set(Long.toString(Long.parseLong(fields[0]) / (fields.length - 1)));
      for (int i = 1; i < fields.length; i++) {
        target.set(fields[i]);
        context.write(target, message);
      }
    }
  }

  public static class RankReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    public void reduce(Text page, Iterable<Text> messages, Context context)
        throws IOException, InterruptedException {
      String links = "";
      long received = 0;
      for (Text message : messages) {
        String text = message.toString();
        if (text.startsWith(" ")) {
          links = text;
        } else {
          received += Long.parseLong(text);
        }
      }
      long rank = 150_000 + received * 85 / 100;
      context.write(page, new Text(rank + links));
    }
  }

  @Override
  void define(Job job) {
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setMapperClass(ShareMapper.class);
    job.setReducerClass(RankReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  @Override
  public int run(String[] args) throws Exception {
    Path ranks = new Path(args[0]);
    for (int round = 1; round <= ROUNDS; round++) {
      Path next = new Path(round == ROUNDS ? args[1] : args[1] + "-round-" + round);
      if (!run(Job.getInstance(getConf()), ranks, next)) {
        return 1;
      }
      ranks = next;
    }
    return 0;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new PageRank(), args));
  }
}
