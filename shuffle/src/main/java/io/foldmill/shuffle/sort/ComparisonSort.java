package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.KeySlots;
import io.foldmill.shuffle.order.Tournament;
import java.io.IOException;
import java.util.Arrays;

/**
 * Sorts with a comparator, in close to the fewest comparisons: it merge-sorts chunks whose loaded
 * keys fit the cache, then merges all chunks at once. A key is loaded at most twice. A comparator
 * that contradicts itself gets some order of the same keys, and no exception.
 */
final class ComparisonSort implements RangeSort {
  private static final int CHUNK_KEYS = 4096;
  private static final int CHUNK_BYTES = 256 << 10;

  /** From this size on, it pays to ask first whether two halves are already in order. */
  private static final int ORDER_CHECK_SIZE = 32;

  private static final int PREFETCH = 8;

  private final Keys keys;
  private final KeyOrder order;
  private final int[] ids;
  private final int[] spareIds;
  private final Workspace workspace;
  private final KeySlots slots;
  private final long[] prefixes;
  private final int[] sortedSlots;
  private final int[] spareSlots;
  private final Entry entry = new Entry();

  ComparisonSort(
      Keys keys, KeyOrder order, int[] ids, int[] spareIds, int largestRange, Workspace workspace) {
    this.keys = keys;
    this.order = order;
    this.ids = ids;
    this.spareIds = spareIds;
    this.workspace = workspace;
    int chunk = Math.min(largestRange, CHUNK_KEYS);
    slots = order.newSlots(chunk);
    prefixes = new long[chunk];
    sortedSlots = new int[chunk];
    spareSlots = new int[chunk];
  }

  @Override
  public void sort(int from, int to) throws IOException {
    int[] bounds = new int[16];
    int chunks = 0;
    while (from + bounds[chunks] < to) {
      if (chunks + 1 == bounds.length) {
        bounds = Arrays.copyOf(bounds, 2 * bounds.length);
      }
      bounds[chunks + 1] = bounds[chunks] + sortChunk(from + bounds[chunks], to, bounds[chunks]);
      chunks++;
    }
    if (chunks == 1) {
      System.arraycopy(spareIds, 0, ids, from, to - from);
    } else {
      mergeChunks(bounds, chunks, from, to);
    }
  }

  /** Sorts the first ids of a range into the spare ids at {@code target}, and returns how many. */
  private int sortChunk(int from, int to, int target) throws IOException {
    workspace.heartbeat();
    int size = 0;
    for (int bytes = 0; size < CHUNK_KEYS && from + size < to && bytes < CHUNK_BYTES; size++) {
      keys.locateKey(ids[from + size], entry);
      prefixes[size] = slots.load(size, entry.key, entry.keyOffset, entry.keyLength);
      bytes += entry.keyLength;
      sortedSlots[size] = size;
      spareSlots[size] = size;
    }
    mergeSort(spareSlots, sortedSlots, 0, size);
    for (int i = 0; i < size; i++) {
      spareIds[target + i] = ids[from + sortedSlots[i]];
    }
    return size;
  }

  /** Sorts a range that both arrays hold into {@code target}. */
  private void mergeSort(int[] source, int[] target, int from, int to) {
    int middle = (from + to) >>> 1;
    if (middle - from > 1) {
      mergeSort(target, source, from, middle);
    }
    if (to - middle > 1) {
      mergeSort(target, source, middle, to);
    }
    if (to - from >= ORDER_CHECK_SIZE && inOrder(source[middle - 1], source[middle])) {
      System.arraycopy(source, from, target, from, to - from);
    } else {
      merge(source, target, from, middle, to);
    }
  }

  private void merge(int[] source, int[] target, int from, int middle, int to) {
    int left = from;
    int right = middle;
    int at = from;
    while (left < middle && right < to) {
      target[at++] = inOrder(source[left], source[right]) ? source[left++] : source[right++];
    }
    for (int rest = left < middle ? left : right; at < to; ) {
      target[at++] = source[rest++];
    }
  }

  private boolean inOrder(int a, int b) {
    long prefix = prefixes[a];
    return prefix != prefixes[b]
        ? prefix < prefixes[b]
        : slots.isWhole(prefix) || slots.compare(a, b) <= 0;
  }

  private void mergeChunks(int[] bounds, int chunks, int from, int to) throws IOException {
    Tournament tournament =
        new Tournament(chunks <= prefixes.length ? slots : order.newSlots(chunks), chunks);
    int[] next = Arrays.copyOf(bounds, chunks);
    for (int chunk = 0; chunk < chunks; chunk++) {
      keys.locateKey(spareIds[next[chunk]], entry);
      tournament.enter(chunk, entry);
    }
    for (int i = from; i < to; i++) {
      if (i % CHUNK_KEYS == 0) {
        workspace.heartbeat();
      }
      int chunk = tournament.winner();
      ids[i] = spareIds[next[chunk]];
      int at = ++next[chunk];
      if (at == bounds[chunk + 1]) {
        tournament.advanceWinner(null);
        continue;
      }
      if (at % PREFETCH == 0) {
        keys.prefetch(spareIds, at, Math.min(at + PREFETCH, bounds[chunk + 1]));
      }
      keys.locateKey(spareIds[at], entry);
      tournament.advanceWinner(entry);
    }
  }
}
