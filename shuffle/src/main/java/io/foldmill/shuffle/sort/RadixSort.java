package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.PrefixOrder;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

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

  private static final int PREFETCH = 64;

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
  private @Nullable BitSet lastingTies;

  // Stacks take the place of recursion, which long keys would overflow and the JIT would unroll.
  /** The start, end and next depth of ranges whose prefixes tie. */
  private final IntStack ties = new IntStack();

  /** The start and end of ranges that are still to be sorted by their current prefixes. */
  private final IntStack buckets = new IntStack();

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

  /** Has the sort set the bit of each position whose key equals the one before it. */
  void markTiesIn(BitSet positions) {
    lastingTies = positions;
  }

  @Override
  public void sort(int from, int to) throws IOException {
    workspace.heartbeat();
    sortByPrefix(from, to);
    findTies(from, to, PrefixOrder.STEP);
    while (!ties.isEmpty()) {
      breakTie(ties.pop(), ties.pop(), ties.pop());
    }
  }

  private void breakTie(int from, int to, int depth) throws IOException {
    if (to - from > counts.length) {
      workspace.heartbeat();
    }
    loadPrefixes(from, to, depth);
    sortByPrefix(from, to);
    if (prefixes[from] == prefixes[to - 1] && !order.isWhole(prefixes[from])) {
      ties.push(sharedDepth(from, to)).push(to).push(from); // Skips a long shared stretch at once.
    } else {
      findTies(from, to, depth + PrefixOrder.STEP);
    }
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
        ties.push(nextDepth).push(end).push(start);
      } else if (lastingTies != null && end - start > 1) {
        lastingTies.set(start + 1, end);
      }
    }
  }

  private void sortByPrefix(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      insertionSort(from, to);
      return;
    }
    buckets.push(to).push(from);
    while (!buckets.isEmpty()) {
      split(buckets.pop(), buckets.pop());
    }
  }

  /** Sorts a range by one digit. */
  private void split(int from, int to) {
    long least = least(from, to);
    int spanBits = Long.SIZE - Long.numberOfLeadingZeros(span(from, to, least));
    if (spanBits == 0) {
      return;
    }
    int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int digitBits = Math.min(spanBits, Math.min(sizeBits, MAX_DIGIT_BITS));
    int shift = spanBits - digitBits;
    Arrays.fill(counts, 0, 1 << digitBits, 0);
    count(from, to, least, shift);
    sumCounts(1 << digitBits);
    scatter(from, to, least, shift);
    System.arraycopy(sparePrefixes, 0, prefixes, from, to - from);
    System.arraycopy(spareIds, 0, ids, from, to - from);
    if (shift > 0) {
      sortBuckets(from, 1 << digitBits);
    }
  }

  private long least(int from, int to) {
    long least = Long.MAX_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, prefixes[i]);
    }
    return least;
  }

  /** Returns a number with the same highest bit as the greatest distance from the least prefix. */
  private long span(int from, int to, long least) {
    long bits = 0;
    for (int i = from; i < to; i++) {
      bits |= prefixes[i] - least;
    }
    return bits;
  }

  private void count(int from, int to, long least, int shift) {
    for (int i = from; i < to; i++) {
      counts[(int) ((prefixes[i] - least) >>> shift)]++;
    }
  }

  /** Turns each bucket's count into its start. */
  private void sumCounts(int digits) {
    for (int digit = 0, start = 0; digit < digits; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
  }

  /** Moves each bucket's start on to its end. */
  private void scatter(int from, int to, long least, int shift) {
    for (int i = from; i < to; i++) {
      long prefix = prefixes[i];
      int at = counts[(int) ((prefix - least) >>> shift)]++;
      sparePrefixes[at] = prefix;
      spareIds[at] = ids[i];
    }
  }

  /** Leaves the large buckets for later, and sorts each stretch of small ones in one go. */
  private void sortBuckets(int from, int digits) {
    int stretch = from;
    int start = from;
    for (int digit = 0; digit < digits; digit++) {
      int end = from + counts[digit];
      if (end - start > INSERTION_LIMIT) {
        insertionSort(stretch, start);
        buckets.push(end).push(start);
        stretch = end;
      }
      start = end;
    }
    insertionSort(stretch, start);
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
