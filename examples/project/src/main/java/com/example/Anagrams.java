package com.example;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Finds the words of a text that are made of the same letters. This is a plain Hadoop program: it
 * runs on Foldmill because Foldmill is on its classpath.
 */
public final class Anagrams {
  private Anagrams() {}

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance(new Configuration());
    define(job, new Path(args[0]), new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  static void define(Job job, Path input, Path output) throws IOException {
    job.setJobName("anagrams");
    job.setJarByClass(Anagrams.class);
    job.setMapperClass(LettersMapper.class);
    job.setReducerClass(GroupReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, output);
  }

  /** Files each word under its sorted letters. */
  static final class LettersMapper extends Mapper<Object, Text, Text, Text> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().toLowerCase(Locale.ROOT).split("\\P{L}+")) {
        char[] letters = word.toCharArray();
        Arrays.sort(letters);
        context.write(new Text(new String(letters)), new Text(word));
      }
    }
  }

  /** Keeps the letters that spell more than one word. */
  static final class GroupReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text letters, Iterable<Text> words, Context context)
        throws IOException, InterruptedException {
      Set<String> distinct = new TreeSet<>();
      words.forEach(word -> distinct.add(word.toString()));
      if (distinct.size() > 1) {
        context.write(letters, new Text(String.join(" ", distinct)));
      }
    }
  }
}
