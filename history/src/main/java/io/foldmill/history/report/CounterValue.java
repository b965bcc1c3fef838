package io.foldmill.history.report;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;

/** A counter, under the names that programs use and the labels that people read. */
public record CounterValue(String group, String name, String groupLabel, String label, long value) {
  /** Returns the counters in the order in which Hadoop prints them. */
  public static List<CounterValue> allIn(Counters counters) {
    List<CounterValue> values = new ArrayList<>();
    for (CounterGroup group : counters) {
      for (Counter counter : group) {
        values.add(
            new CounterValue(
                group.getName(),
                counter.getName(),
                group.getDisplayName(),
                counter.getDisplayName(),
                counter.getValue()));
      }
    }
    return values;
  }
}
