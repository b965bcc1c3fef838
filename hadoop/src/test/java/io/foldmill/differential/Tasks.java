package io.foldmill.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * The code of the random jobs. They sum lines of {@code key amount}, so no output depends on the
 * order of values.
 */
final class Tasks {
  static final String COUNTERS = "random";

  private Tasks() {}

  static class NewMapper extends Mapper<LongWritable, Text, Object, LongWritable> {
    private KeyType type;

    @Override
    protected void setup(Context context) {
      type = KeyType.of(context.getConfiguration());
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(key(type, line), amount(line));
      context.getCounter(COUNTERS, "offsets").increment(offset.get());
    }
  }

  static class OldMapper extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, Object, LongWritable> {
    private KeyType type;

    @Override
    public void configure(JobConf conf) {
      type = KeyType.of(conf);
    }

    @Override
    public void map(
        LongWritable offset,
        Text line,
        OutputCollector<Object, LongWritable> output,
        Reporter reporter)
        throws IOException {
      output.collect(key(type, line), amount(line));
      reporter.incrCounter(COUNTERS, "offsets", offset.get());
    }
  }

  /** Names the key before and after the loop, because the two APIs differ in whether it moves. */
  static class NewReducer extends Reducer<Object, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Object key, Iterable<LongWritable> amounts, Context context)
        throws IOException, InterruptedException {
      String first = key.toString();
      LongWritable sum = sum(amounts.iterator());
      context.write(new Text(first + " to " + key), sum);
      context.getCounter(COUNTERS, "total").increment(sum.get());
    }
  }

  static class OldReducer extends MapReduceBase
      implements org.apache.hadoop.mapred.Reducer<Object, LongWritable, Text, LongWritable> {
    @Override
    public void reduce(
        Object key,
        Iterator<LongWritable> amounts,
        OutputCollector<Text, LongWritable> output,
        Reporter reporter)
        throws IOException {
      String first = key.toString();
      LongWritable sum = sum(amounts);
      output.collect(new Text(first + " to " + key), sum);
      reporter.incrCounter(COUNTERS, "total", sum.get());
    }
  }

  /** Compares keys as objects, with scratch state that no two threads may share. */
  abstract static class KeyComparator implements RawComparator<Object>, Configurable {
    private final DataInputBuffer bytes = new DataInputBuffer();
    private Deserializer<?> keys;
    private Configuration conf;

    @Override
    public void setConf(Configuration conf) {
      this.conf = conf;
    }

    @Override
    public Configuration getConf() {
      return conf;
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return compare(read(a, aStart, aLength), read(b, bStart, bLength));
    }

    private Object read(byte[] array, int start, int length) {
      try {
        if (keys == null) {
          keys = new SerializationFactory(conf).getDeserializer(KeyType.of(conf).key(0).getClass());
          keys.open(bytes);
        }
        bytes.reset(array, start, length);
        return keys.deserialize(null);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static class Descending extends KeyComparator {
    @Override
    @SuppressWarnings("unchecked")
    public int compare(Object a, Object b) {
      return ((Comparable<Object>) b).compareTo(a);
    }
  }

  /**
   * Joins about half of all neighbours. It is no order: Hadoop asks only whether neighbours are
   * equal.
   */
  static class ByParity extends KeyComparator {
    @Override
    public int compare(Object a, Object b) {
      return Integer.compare(a.toString().hashCode() & 1, b.toString().hashCode() & 1);
    }
  }

  private static Object key(KeyType type, Text line) {
    return type.key(Integer.parseInt(line.toString().split(" ")[0]));
  }

  private static LongWritable amount(Text line) {
    return new LongWritable(Long.parseLong(line.toString().split(" ")[1]));
  }

  private static LongWritable sum(Iterator<LongWritable> amounts) {
    long sum = 0;
    while (amounts.hasNext()) {
      sum += amounts.next().get();
    }
    return new LongWritable(sum);
  }
}
