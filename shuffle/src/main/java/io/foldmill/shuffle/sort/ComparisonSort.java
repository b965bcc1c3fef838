package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.KeySlots;
import io.foldmill.shuffle.order.Tournament;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Sorts with a comparator, in close to the fewest comparisons: it merge-sorts chunks whose loaded
 * keys fit the cache, then merges all chunks at once. A key is loaded at most twice. A comparator
 * that contradicts itself gets some order of the same keys, and no exception.
 */
final class ComparisonSort implements RangeSort {
  static final int CHUNK_BYTES = 256 << 10;

  private static final int CHUNK_KEYS = 4096;
  private static final int PREFETCH = 128;

  /** From this size on, it pays to ask first whether two halves are already in order. */
  private static final int ORDER_CHECK_SIZE = 32;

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
    int sorted = sortChunk(from, to, 0);
    if (from + sorted == to) {
      System.arraycopy(spareIds, 0, ids, from, sorted);
      return;
    }
    List<Chunk> chunks = new ArrayList<>(List.of(new Chunk(keys, spareIds, 0, sorted)));
    while (from + sorted < to) {
      int size = sortChunk(from + sorted, to, sorted);
      chunks.add(new Chunk(keys, spareIds, sorted, sorted + size));
      sorted += size;
    }
    mergeChunks(chunks.toArray(new Chunk[0]), from, to);
  }

  /**
   * Sorts each stretch of a range, and tells whether every stretch ends below the next one's start.
   * If not, the range is left in some order.
   *
   * @param joined has the bit of each position that is in one stretch with the position before it
   */
  boolean confirm(int from, int to, BitSet joined) throws IOException {
    for (int start = from, end; start < to; start = end) {
      workspace.heartbeat();
      end = joined.previousClearBit(start + load(start, Math.min(to, start + CHUNK_KEYS)));
      if (end == start) { // One stretch is more than a chunk.
        end = joined.nextClearBit(start + 1);
        sort(start, end);
      } else if (!confirmLoaded(start, end, joined)) {
        return false;
      }
      if (start > from && !precedes(loadKey(0, ids[start - 1]), loadKey(1, ids[start]))) {
        return false;
      }
    }
    return true;
  }

  private boolean confirmLoaded(int from, int to, BitSet joined) {
    for (int first = 0, end; first < to - from; first = end) {
      end = joined.nextClearBit(from + first + 1) - from;
      if (end - first > 1) {
        mergeSort(spareSlots, sortedSlots, first, end);
      }
      if (first > 0 && !precedes(sortedSlots[first - 1], sortedSlots[first])) {
        return false;
      }
    }
    copySorted(from, to - from, 0);
    System.arraycopy(spareIds, 0, ids, from, to - from);
    return true;
  }

  /** Sorts the first ids of a range into the spare ids at {@code target}, and returns how many. */
  private int sortChunk(int from, int to, int target) throws IOException {
    workspace.heartbeat();
    int size = load(from, Math.min(to, from + CHUNK_KEYS));
    mergeSort(spareSlots, sortedSlots, 0, size);
    copySorted(from, size, target);
    return size;
  }

  private void copySorted(int from, int size, int target) {
    for (int i = 0; i < size; i++) {
      spareIds[target + i] = ids[from + sortedSlots[i]];
    }
  }

  /** Loads the first keys of a range into the slots, and returns how many. */
  private int load(int from, int to) throws IOException {
    int size = 0;
    for (int bytes = 0; from + size < to && bytes < CHUNK_BYTES; size++) {
      if (size % PREFETCH == 0) {
        keys.prefetch(ids, from + size, Math.min(from + size + PREFETCH, to));
      }
      loadKey(size, ids[from + size]);
      bytes += entry.keyLength;
      sortedSlots[size] = size;
      spareSlots[size] = size;
    }
    return size;
  }

  /** Returns the slot. */
  private int loadKey(int slot, int id) throws IOException {
    keys.locateKey(id, entry);
    prefixes[slot] = slots.load(slot, entry.key, entry.keyOffset, entry.keyLength);
    return slot;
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
    return compare(a, b) <= 0;
  }

  private boolean precedes(int a, int b) {
    return compare(a, b) < 0;
  }

  private int compare(int a, int b) {
    long prefix = prefixes[a];
    if (prefix != prefixes[b]) {
      return Long.compare(prefix, prefixes[b]);
    }
    return slots.isWhole(prefix) ? 0 : slots.compare(a, b);
  }

  private void mergeChunks(Chunk[] chunks, int from, int to) throws IOException {
    int count = chunks.length;
    Tournament tournament =
        new Tournament(count <= prefixes.length ? slots : order.newSlots(count), count);
    for (int chunk = 0; chunk < count; chunk++) {
      tournament.enter(chunk, chunks[chunk].nextKey());
    }
    for (int i = from; i < to; i++) {
      if (i % CHUNK_KEYS == 0) {
        workspace.heartbeat();
      }
      Chunk winner = chunks[tournament.winner()];
      ids[i] = winner.id();
      tournament.advanceWinner(winner.nextKey());
    }
  }
}
