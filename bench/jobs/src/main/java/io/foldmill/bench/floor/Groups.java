package io.foldmill.bench.floor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableUtils;

/** The plainest of shuffles, all in memory. */
final class Groups<K extends WritableComparable<? super K>> {
  private final Configuration conf;

  /** Only saves memory: keys that lack {@code equals} stay apart here, and meet when sorted. */
  private final Map<K, Group<K>> byKey = new HashMap<>();

  /** One call of a reducer. */
  static final class Group<K> implements Iterable<IntWritable> {
    private final K key;
    private int[] values = new int[1];
    private int size;

    private Group(K key) {
      this.key = key;
    }

    K key() {
      return key;
    }

    private void add(int value) {
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size);
      }
      values[size++] = value;
    }

    @Override
    public Iterator<IntWritable> iterator() {
      return new Iterator<>() {
        private final IntWritable value = new IntWritable();
        private int next;

        @Override
        public boolean hasNext() {
          return next < size;
        }

        @Override
        public IntWritable next() {
          value.set(values[next++]);
          return value;
        }
      };
    }
  }

  Groups(Configuration conf) {
    this.conf = conf;
  }

  void add(K key, IntWritable value) {
    Group<K> group = byKey.get(key);
    if (group == null) {
      group = new Group<>(WritableUtils.clone(key, conf));
      byKey.put(group.key, group);
    }
    group.add(value.get());
  }

  /**
   * Returns the groups in the order of their keys, with neighbours joined where {@code grouping}
   * finds them equal.
   */
  List<Group<K>> sorted(Comparator<K> grouping) {
    List<Group<K>> joined = new ArrayList<>();
    for (Group<K> group :
        byKey.values().parallelStream().sorted((a, b) -> a.key.compareTo(b.key)).toList()) {
      Group<K> last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null && grouping.compare(last.key, group.key) == 0) {
        group.forEach(value -> last.add(value.get()));
      } else {
        joined.add(group);
      }
    }
    return joined;
  }
}
