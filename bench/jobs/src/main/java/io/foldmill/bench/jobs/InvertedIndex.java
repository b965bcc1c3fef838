package io.foldmill.bench.jobs;

import java.io.IOException;
import java.util.BitSet;
import java.util.StringTokenizer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/** Lists the documents that hold each word. A line starts with its document's number. */
public class InvertedIndex extends Driver {
  public static class PostingMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    private final Text word = new Text();
    private final IntWritable document = new IntWritable();

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      StringTokenizer words = new StringTokenizer(line.toString());
      document.set(Integer.parseInt(words.nextToken()));
      while (words.hasMoreTokens()) {
        word.set(words.nextToken());
        context.write(word, document);
      }
    }
  }

  public static class PostingReducer extends Reducer<Text, IntWritable, Text, Text> {
    private final BitSet seen = new BitSet();
    private final Text postings = new Text();

    @Override
    public void reduce(Text word, Iterable<IntWritable> documents, Context context)
        throws IOException, InterruptedException {
      seen.clear();
      for (IntWritable document : documents) {
        seen.set(document.get());
      }
      StringBuilder list = new StringBuilder();
      for (int document = seen.nextSetBit(0);
          document >= 0;
          document = seen.nextSetBit(document + 1)) {
        list.append(document).append(',');
      }
      postings.set(list.substring(0, list.length() - 1));
      context.write(word, postings);
    }
  }

  @Override
  void define(Job job) {
    job.setMapperClass(PostingMapper.class);
    job.setReducerClass(PostingReducer.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new InvertedIndex(), args));
  }
}
