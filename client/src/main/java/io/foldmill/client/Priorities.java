package io.foldmill.client;

import java.util.List;
import org.apache.hadoop.mapreduce.JobPriority;

/** Converts between the names of priorities and the numbers that Hadoop sends a cluster. */
public final class Priorities {
  private static final List<JobPriority> BY_NUMBER =
      List.of(
          JobPriority.DEFAULT,
          JobPriority.VERY_LOW,
          JobPriority.LOW,
          JobPriority.NORMAL,
          JobPriority.HIGH,
          JobPriority.VERY_HIGH);

  private Priorities() {}

  /** Returns the name of this number, which is {@code UNDEFINED_PRIORITY} outside 0 to 5. */
  public static JobPriority named(int number) {
    boolean known = number >= 0 && number < BY_NUMBER.size();
    return known ? BY_NUMBER.get(number) : JobPriority.UNDEFINED_PRIORITY;
  }

  /** Returns the number of this name: 1 (very low) to 5 (very high), else 0. */
  public static int numberOf(JobPriority priority) {
    return Math.max(BY_NUMBER.indexOf(priority), 0);
  }
}
