package io.foldmill.differential;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparable;

/** The key classes of the random jobs, each with a way to make a key from a number. */
enum KeyType {
  TEXT,
  LONG_TEXT,
  BYTES,
  INT,
  LONG,
  VINT,
  VLONG,
  FLOAT,
  DOUBLE,
  BOOLEAN,
  NULL,
  CUSTOM,
  SERIALIZABLE;

  static final String SETTING = "random.key.type";

  static KeyType of(Configuration conf) {
    return valueOf(conf.get(SETTING));
  }

  Object key(int n) {
    return switch (this) {
      case TEXT ->
          new Text(n == 0 ? "" : Integer.toString(n, 36).replace('a', 'é').replace('1', '\0'));
      case LONG_TEXT -> new Text("a prefix that all keys share, ".repeat(5) + n);
      case BYTES ->
          new BytesWritable(
              Arrays.copyOf(
                  ByteBuffer.allocate(4).putInt(Integer.reverseBytes(n)).array(),
                  Math.floorMod(n, 11)));
      case INT -> new IntWritable(n * 1_000_003);
      case LONG -> new LongWritable(n * 0x9E3779B97F4A7C15L);
      case VINT -> new VIntWritable(n * 37);
      case VLONG -> new VLongWritable((long) n << (n & 31));
      case FLOAT -> new FloatWritable(n / 7f);
      case DOUBLE -> new DoubleWritable(n % 50 == 1 ? Double.NEGATIVE_INFINITY : n / 7e-3);
      case BOOLEAN -> new BooleanWritable(n > 0);
      case NULL -> NullWritable.get();
      case CUSTOM -> new Pair("name" + n % 13, n / 13);
      case SERIALIZABLE -> "s" + n;
    };
  }

  /** A key with no raw comparator, whose order is not that of its bytes. */
  static final class Pair implements WritableComparable<Pair> {
    private String name;
    private int number;

    Pair() {
      this("", 0);
    }

    Pair(String name, int number) {
      this.name = name;
      this.number = number;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(number);
      out.writeUTF(name);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      number = in.readInt();
      name = in.readUTF();
    }

    @Override
    public int compareTo(Pair other) {
      return name.equals(other.name)
          ? Integer.compare(other.number, number)
          : name.compareTo(other.name);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Pair pair && compareTo(pair) == 0;
    }

    @Override
    public int hashCode() {
      return name.hashCode() + number;
    }

    @Override
    public String toString() {
      return name + "/" + number;
    }
  }
}
