package io.foldmill.shuffle.buffer;

import java.util.Arrays;

/** The group of every grouped record, in the order in which they came. See {@link Interleaving}. */
final class Arrivals {
  /** Its place here, and its step if it has to be interleaved. */
  static final int BYTES_PER_RECORD = 2 * Integer.BYTES;

  private int[] groups = {};
  private int count;

  void addAll(int[] ids, int records) {
    if (count + records > groups.length) {
      groups = Arrays.copyOf(groups, 2 * (count + records));
    }
    System.arraycopy(ids, 0, groups, count, records);
    count += records;
  }

  int count() {
    return count;
  }

  int group(int arrival) {
    return groups[arrival];
  }

  long capacityBytes() {
    return (long) groups.length * Integer.BYTES;
  }

  void clear() {
    count = 0;
  }
}
