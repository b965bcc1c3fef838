package io.foldmill.checks;

import io.foldmill.checks.Keys.Unhashed;
import io.foldmill.checks.Keys.Unmakable;
import io.foldmill.testkit.contract.Steps;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/** Mappers and reducers of the {@code mapreduce} API, faulty or only looking so. */
@SuppressWarnings({"unused", "UnusedNestedClass", "ClassCanBeStatic"}) // Loaded by name.
final class NewSamples {
  private NewSamples() {}

  static class Words extends Steps.Words {}

  static class Sum extends Steps.Sum {}

  class InnerWords extends Words {}

  class InnerSum extends Sum {}

  static class TextKeys extends Mapper<Text, Text, Text, IntWritable> {
    @Override
    protected void map(Text key, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, new IntWritable(1));
    }
  }

  static class UnhashedLines extends Mapper<LongWritable, Text, Unhashed, IntWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(Unhashed.of(line), new IntWritable(1));
    }
  }

  static class UnmakableLines extends Mapper<LongWritable, Text, Unmakable, IntWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(new Unmakable(line), new IntWritable(1));
    }
  }

  static class Counting extends Mapper<LongWritable, Text, DoubleWritable, DoubleWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      context.getCounter("seen", "lines").increment(1);
    }
  }

  static class NeverMatching extends Mapper<LongWritable, Text, Text, DoubleWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        if (word.equals("absent")) {
          context.write(line, new DoubleWritable());
        }
      }
    }
  }

  /** Its raw context lets it write other classes than it declares. */
  @SuppressWarnings({"rawtypes", "unchecked"})
  static class Lying extends Mapper<LongWritable, Text, DoubleWritable, DoubleWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Mapper.Context context)
        throws IOException, InterruptedException {
      context.write(offset, line);
    }
  }

  static class OwnRun extends TextKeys {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      context.write(new Text("ran"), new IntWritable(1));
    }
  }

  static class Average extends Reducer<Text, IntWritable, Text, DoubleWritable> {
    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      context.write(word, new DoubleWritable(1));
    }
  }

  static class NumberKeys extends Reducer<IntWritable, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(IntWritable key, Iterable<IntWritable> counts, Context context) {}
  }

  /** Declares the wrong values, but never reads one. */
  static class Distinct extends Reducer<Text, DoubleWritable, Text, Text> {
    @Override
    protected void reduce(Text word, Iterable<DoubleWritable> ignored, Context context)
        throws IOException, InterruptedException {
      context.write(word, word);
    }
  }

  static class Misspelt extends Reducer<Text, IntWritable, Text, IntWritable> {
    void Reduce(Text word, Iterable<IntWritable> counts, Context context) {}
  }

  static class TakesIterator extends Reducer<Text, IntWritable, Text, IntWritable> {
    void reduce(Text word, Iterator<IntWritable> counts, Context context) {}
  }

  static class Overloading extends Sum {
    void reduce(Text word, Iterator<IntWritable> counts, Context context) {}
  }

  static class Passing extends Reducer<Object, Object, Object, Object> {}
}
