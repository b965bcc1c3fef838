package io.foldmill.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.client.check.Checks;
import io.foldmill.client.check.Input;
import io.foldmill.client.check.Problem;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write of the wrong class stops a job before it runs only if nothing can skip that write. */
class CertaintyTest {
  private static final IntWritable ONE = new IntWritable(1);

  abstract static class Base extends Mapper<Object, Text, Text, IntWritable> {}

  static class Straight extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      out.write(line, line.getLength() > 3 ? ONE : new IntWritable(0));
    }
  }

  /** Public, so that it gets bridges to the methods of its parent, which is not. */
  public static class Inheriting extends Straight {}

  static class AfterALoop extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      int letters = 0;
      for (String word : line.toString().split(" ")) {
        letters += word.length();
      }
      out.write(line, new IntWritable(letters));
    }
  }

  static class Searching extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      Matcher matcher = Pattern.compile("x").matcher(line.toString());
      while (matcher.find()) {
        out.write(line, ONE);
      }
    }
  }

  static class Comparing extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      for (String word : List.of(line.toString().split(" "))) {
        if (word.length() < 1000) {
          out.write(line, ONE);
        }
      }
    }
  }

  static class Guarding extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      if (line.getLength() < 3) {
        for (String word : line.toString().split(" ")) {
          out.write(new Text(word), ONE);
        }
      }
    }
  }

  static class Continuing extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      for (String word : List.of(line.toString().split(" "))) {
        if (word.isEmpty()) {
          continue;
        }
        out.write(line, ONE);
      }
    }
  }

  static class Breaking extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws IOException, InterruptedException {
      for (String word : line.toString().split(" ")) {
        if (word.isEmpty()) {
          break;
        }
        out.write(line, ONE);
      }
    }
  }

  static class Catching extends Base {
    @Override
    public void map(Object key, Text line, Context out) throws InterruptedException {
      try {
        out.write(line, ONE);
      } catch (IOException e) {
        out.getCounter("lines", "lost").increment(1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Straight.class, Inheriting.class, AfterALoop.class})
  void certain(Class<?> mapper) {
    assertThat(misfitsOf(mapper)).singleElement().matches(Problem::certain);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Searching.class,
        Comparing.class,
        Guarding.class,
        Continuing.class,
        Breaking.class,
        Catching.class
      })
  void uncertain(Class<?> mapper) {
    assertThat(misfitsOf(mapper)).singleElement().matches(problem -> !problem.certain());
  }

  private static List<Problem> misfitsOf(Class<?> mapper) {
    JobConf conf = new JobConf(false);
    conf.setUseNewMapper(true);
    conf.set(MRJobConfig.MAP_CLASS_ATTR, mapper.getName());
    conf.setOutputKeyClass(Text.class);
    return new Checks(conf, conf.getClassLoader()).types(Input.SOME);
  }
}
