package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.PrefixOrder;
import java.io.IOException;
import java.util.Arrays;

/** Sorts ids by partition, then key, then id. It keeps its arrays from one sort to the next. */
public final class Sorter {
  /** The most memory that a sort takes for each key. */
  public static final int BYTES_PER_KEY = 2 * (Integer.BYTES + Long.BYTES);

  /** Roughly what the keys take that a comparator has loaded at one time. */
  public static final int LOADED_KEYS_BYTES = 4 * ComparisonSort.CHUNK_BYTES;

  private int[] ids = {};
  private int[] spareIds = {};
  private long[] prefixes = {};
  private long[] sparePrefixes = {};

  /**
   * Returns the sorted ids, which are valid until the next sort.
   *
   * @param bounds receives where each partition starts, and where the last one ends
   */
  public int[] sort(Keys keys, KeyOrder order, int[] bounds, Workspace workspace)
      throws IOException {
    int largest = findBounds(keys, bounds);
    ids = atLeast(ids, keys.count());
    spareIds = atLeast(spareIds, largest);
    int[] next = bounds.clone();
    RangeSort sort;
    if (order instanceof PrefixOrder known) {
      prefixes = atLeast(prefixes, keys.count());
      sparePrefixes = atLeast(sparePrefixes, largest);
      distribute(keys, known, next);
      sort = new RadixSort(keys, known, ids, prefixes, spareIds, sparePrefixes, workspace);
    } else {
      for (int id = 0; id < keys.count(); id++) {
        ids[next[keys.partition(id)]++] = id;
      }
      sort = new ComparisonSort(keys, order, ids, spareIds, largest, workspace);
    }
    for (int partition = 0; partition + 1 < bounds.length; partition++) {
      if (bounds[partition + 1] - bounds[partition] > 1) {
        sort.sort(bounds[partition], bounds[partition + 1]);
      }
    }
    return ids;
  }

  /** Returns the size of the largest partition. */
  private static int findBounds(Keys keys, int[] bounds) {
    Arrays.fill(bounds, 0);
    for (int id = 0; id < keys.count(); id++) {
      bounds[keys.partition(id) + 1]++;
    }
    int largest = 0;
    for (int i = 1; i < bounds.length; i++) {
      largest = Math.max(largest, bounds[i]);
      bounds[i] += bounds[i - 1];
    }
    return largest;
  }

  /** Takes the first prefixes now, while the keys go by in the order in which they are stored. */
  private void distribute(Keys keys, PrefixOrder order, int[] next) {
    Entry entry = new Entry();
    for (int id = 0; id < keys.count(); id++) {
      int at = next[keys.partition(id)]++;
      keys.locateKey(id, entry);
      ids[at] = id;
      prefixes[at] = order.prefix(entry.key, entry.keyOffset, entry.keyLength, 0);
    }
  }

  public long capacityBytes() {
    return (long) Integer.BYTES * (ids.length + spareIds.length)
        + (long) Long.BYTES * (prefixes.length + sparePrefixes.length);
  }

  // The margin lets the next sort, which is usually of about the same size, use the same arrays.
  private static int[] atLeast(int[] array, int length) {
    return array.length >= length ? array : new int[length + length / 16];
  }

  private static long[] atLeast(long[] array, int length) {
    return array.length >= length ? array : new long[length + length / 16];
  }
}
