package io.foldmill.checks;

import io.foldmill.checks.Keys.Unhashed;
import io.foldmill.checks.Keys.Unmakable;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.IdentityReducer;

/** The same as {@link NewSamples}, for the {@code mapred} API. */
@SuppressWarnings({"unused", "UnusedNestedClass", "ClassCanBeStatic"}) // Loaded by name.
final class OldSamples {
  private OldSamples() {}

  abstract static class Lines<K, V> extends MapReduceBase
      implements Mapper<LongWritable, Text, K, V> {}

  abstract static class Groups<K, V, O> extends MapReduceBase implements Reducer<K, V, Text, O> {}

  static class Words extends Lines<Text, IntWritable> {
    @Override
    public void map(LongWritable at, Text line, OutputCollector<Text, IntWritable> out, Reporter r)
        throws IOException {
      for (String word : line.toString().split(" ")) {
        out.collect(new Text(word), new IntWritable(1));
      }
    }
  }

  static class Sum extends Groups<Text, IntWritable, IntWritable> {
    @Override
    public void reduce(
        Text word, Iterator<IntWritable> counts, OutputCollector<Text, IntWritable> out, Reporter r)
        throws IOException {
      int sum = 0;
      while (counts.hasNext()) {
        sum += counts.next().get();
      }
      out.collect(word, new IntWritable(sum));
    }
  }

  class InnerWords extends Words {}

  class InnerSum extends Sum {}

  static class TextKeys extends MapReduceBase implements Mapper<Text, Text, Text, IntWritable> {
    @Override
    public void map(Text key, Text line, OutputCollector<Text, IntWritable> out, Reporter r)
        throws IOException {
      out.collect(line, new IntWritable(1));
    }
  }

  static class UnhashedLines extends Lines<Unhashed, IntWritable> {
    @Override
    public void map(
        LongWritable at, Text line, OutputCollector<Unhashed, IntWritable> out, Reporter r)
        throws IOException {
      out.collect(Unhashed.of(line), new IntWritable(1));
    }
  }

  static class UnmakableLines extends Lines<Unmakable, IntWritable> {
    @Override
    public void map(
        LongWritable at, Text line, OutputCollector<Unmakable, IntWritable> out, Reporter r)
        throws IOException {
      out.collect(new Unmakable(line), new IntWritable(1));
    }
  }

  static class Counting extends Lines<DoubleWritable, DoubleWritable> {
    @Override
    public void map(
        LongWritable at, Text line, OutputCollector<DoubleWritable, DoubleWritable> o, Reporter r) {
      r.incrCounter("seen", "lines", 1);
    }
  }

  static class NeverMatching extends Lines<Text, DoubleWritable> {
    @Override
    public void map(
        LongWritable at, Text line, OutputCollector<Text, DoubleWritable> out, Reporter r)
        throws IOException {
      if (line.find("absent") < 0) {
        return;
      }
      out.collect(line, new DoubleWritable());
    }
  }

  @SuppressWarnings({"rawtypes", "unchecked"})
  static class Lying extends MapReduceBase
      implements Mapper<LongWritable, Text, DoubleWritable, DoubleWritable> {
    @Override
    public void map(LongWritable at, Text line, OutputCollector out, Reporter r)
        throws IOException {
      out.collect(at, line);
    }
  }

  static class Average extends Groups<Text, IntWritable, DoubleWritable> {
    @Override
    public void reduce(
        Text word, Iterator<IntWritable> ones, OutputCollector<Text, DoubleWritable> o, Reporter r)
        throws IOException {
      o.collect(word, new DoubleWritable(1));
    }
  }

  static class NumberKeys extends Groups<IntWritable, IntWritable, Text> {
    @Override
    public void reduce(
        IntWritable key, Iterator<IntWritable> ones, OutputCollector<Text, Text> out, Reporter r) {}
  }

  static class Distinct extends Groups<Text, DoubleWritable, Text> {
    @Override
    public void reduce(
        Text word, Iterator<DoubleWritable> ignored, OutputCollector<Text, Text> out, Reporter r)
        throws IOException {
      out.collect(word, word);
    }
  }

  static class Misspelt extends IdentityReducer<Text, IntWritable> {
    void Reduce(Text word, Iterator<IntWritable> counts) {}
  }

  static class Overloading extends Sum {
    void reduce(Text word, Iterable<IntWritable> counts) {}
  }

  static class Passing extends IdentityReducer<Object, Object> {}
}
