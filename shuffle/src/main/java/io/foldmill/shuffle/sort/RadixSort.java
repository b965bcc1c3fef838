package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.PrefixOrder;
import java.io.IOException;
import java.util.Arrays;

/**
 * Sorts by prefixes, most significant bits first, and reads a key again only if its prefix ties.
 * Each pass takes its digit from the span between the least and the greatest prefix, so bits that
 * do not vary cost nothing.
 */
final class RadixSort implements RangeSort {
  /** Up to this size, clearing and summing counts costs more than inserting. */
  private static final int INSERTION_LIMIT = 24;

  /** More buckets than this would be more places to write to than the caches can hold open. */
  private static final int MAX_DIGIT_BITS = 11;

  private static final int PREFETCH = 32;

  private final Keys keys;
  private final PrefixOrder order;
  private final int[] ids;
  private final long[] prefixes;
  private final int[] spareIds;
  private final long[] sparePrefixes;
  private final Workspace workspace;
  private final int[] counts = new int[1 << MAX_DIGIT_BITS];
  private final Entry entry = new Entry();
  private final Entry first = new Entry();

  /** Start, end and depth of the ranges that tie. Long keys would overflow the call stack. */
  private int[] ties = new int[3 * 16];

  private int tiesEnd;

  RadixSort(
      Keys keys,
      PrefixOrder order,
      int[] ids,
      long[] prefixes,
      int[] spareIds,
      long[] sparePrefixes,
      Workspace workspace) {
    this.keys = keys;
    this.order = order;
    this.ids = ids;
    this.prefixes = prefixes;
    this.spareIds = spareIds;
    this.sparePrefixes = sparePrefixes;
    this.workspace = workspace;
  }

  @Override
  public void sort(int from, int to) throws IOException {
    workspace.heartbeat();
    sortByPrefix(from, to);
    findTies(from, to, PrefixOrder.STEP);
    while (tiesEnd > 0) {
      tiesEnd -= 3;
      breakTie(ties[tiesEnd], ties[tiesEnd + 1], ties[tiesEnd + 2]);
    }
  }

  private void breakTie(int from, int to, int depth) throws IOException {
    if (to - from > counts.length) {
      workspace.heartbeat();
    }
    int reached = depth;
    loadPrefixes(from, to, reached);
    sortByPrefix(from, to);
    if (prefixes[from] == prefixes[to - 1] && !order.isWhole(prefixes[from])) {
      reached = sharedDepth(from, to); // Skips a long shared stretch at once.
      loadPrefixes(from, to, reached);
      sortByPrefix(from, to);
    }
    findTies(from, to, reached + PrefixOrder.STEP);
  }

  private void loadPrefixes(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      if ((i - from) % PREFETCH == 0) {
        keys.prefetch(ids, i, Math.min(i + PREFETCH, to));
      }
      keys.locateKey(ids[i], entry);
      prefixes[i] = order.prefix(entry.key, entry.keyOffset, entry.keyLength, depth);
    }
  }

  private int sharedDepth(int from, int to) {
    keys.locateKey(ids[from], first);
    int least = Integer.MAX_VALUE;
    for (int i = from + 1; i < to; i++) {
      keys.locateKey(ids[i], entry);
      int depth =
          order.sharedDepth(
              first.key,
              first.keyOffset,
              first.keyLength,
              entry.key,
              entry.keyOffset,
              entry.keyLength);
      least = Math.min(least, depth);
    }
    return least;
  }

  private void findTies(int from, int to, int nextDepth) {
    for (int start = from, end; start < to; start = end) {
      long prefix = prefixes[start];
      end = start + 1;
      while (end < to && prefixes[end] == prefix) {
        end++;
      }
      if (end - start > 1 && !order.isWhole(prefix)) {
        if (tiesEnd == ties.length) {
          ties = Arrays.copyOf(ties, 2 * tiesEnd);
        }
        ties[tiesEnd++] = start;
        ties[tiesEnd++] = end;
        ties[tiesEnd++] = nextDepth;
      }
    }
  }

  private void sortByPrefix(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      insertionSort(from, to);
      return;
    }
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, prefixes[i]);
      greatest = Math.max(greatest, prefixes[i]);
    }
    int spanBits = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    if (spanBits == 0) {
      return;
    }
    int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int digitBits = Math.min(spanBits, Math.min(sizeBits, MAX_DIGIT_BITS));
    int shift = spanBits - digitBits;
    scatter(from, to, least, shift, 1 << digitBits);
    if (shift > 0) {
      sortBuckets(from, to, least, shift);
    }
  }

  private void scatter(int from, int to, long least, int shift, int buckets) {
    Arrays.fill(counts, 0, buckets, 0);
    for (int i = from; i < to; i++) {
      counts[(int) ((prefixes[i] - least) >>> shift)]++;
    }
    for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
      int count = counts[bucket];
      counts[bucket] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      long prefix = prefixes[i];
      int at = counts[(int) ((prefix - least) >>> shift)]++;
      sparePrefixes[at] = prefix;
      spareIds[at] = ids[i];
    }
    System.arraycopy(sparePrefixes, 0, prefixes, from, to - from);
    System.arraycopy(spareIds, 0, ids, from, to - from);
  }

  /** Recurses into the large buckets, and leaves each stretch of small ones to one insertion. */
  private void sortBuckets(int from, int to, long least, int shift) {
    int stretch = from;
    for (int i = from; i + INSERTION_LIMIT < to; i++) {
      long digit = (prefixes[i] - least) >>> shift;
      int end = i + INSERTION_LIMIT;
      if ((prefixes[end] - least) >>> shift == digit) {
        while (end < to && (prefixes[end] - least) >>> shift == digit) {
          end++;
        }
        insertionSort(stretch, i);
        sortByPrefix(i, end);
        stretch = end;
        i = end - 1;
      }
    }
    insertionSort(stretch, to);
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long prefix = prefixes[i];
      int id = ids[i];
      int at = i;
      for (; at > from && prefixes[at - 1] > prefix; at--) {
        prefixes[at] = prefixes[at - 1];
        ids[at] = ids[at - 1];
      }
      prefixes[at] = prefix;
      ids[at] = id;
    }
  }
}
