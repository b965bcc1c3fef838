package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.sort.Sorter;
import java.util.ArrayList;
import java.util.List;

/** All the memory of a buffer. It holds nothing of a job's, so it can pass from task to task. */
final class Storage {
  final Pages pages = new Pages();
  final Heads heads = new Heads(pages);
  final Slices slices = new Slices(pages);
  final GroupTable groups = new GroupTable(pages, heads, slices);
  final Arrivals arrivals = new Arrivals();
  private final List<Sorter> sorters = new ArrayList<>();

  /** Returns one sorter for each part. Their arrays are kept while the number stays the same. */
  List<Sorter> sorters(int parts) {
    if (sorters.size() != parts) {
      sorters.clear();
      while (sorters.size() < parts) {
        sorters.add(new Sorter());
      }
    }
    return sorters;
  }

  /** Tells whether a comparator's ties could put the records of groups out of order. */
  boolean mayNeedInterleaving() {
    return arrivals.count() > groups.count();
  }

  /** Returns the bytes that the records take now, and will take while they are sorted. */
  long usedBytes() {
    return pages.usedBytes()
        + (long) heads.count() * (Heads.BYTES_PER_HEAD + Sorter.BYTES_PER_KEY)
        + (long) groups.count() * GroupTable.BYTES_PER_GROUP
        + (long) arrivals.count() * Arrivals.BYTES_PER_RECORD;
  }

  /** Returns the bytes that are allocated now, or will be for sorting. */
  long capacityBytes() {
    long sorting = 0;
    for (Sorter sorter : sorters) {
      sorting += sorter.capacityBytes();
    }
    return pages.capacityBytes()
        + heads.capacityBytes()
        + groups.capacityBytes()
        + arrivals.capacityBytes()
        + Math.max(sorting, (long) heads.count() * Sorter.BYTES_PER_KEY);
  }

  void clear() {
    pages.clear();
    heads.clear();
    groups.clear();
    arrivals.clear();
  }
}
