package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.format.Entries;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.format.Values;
import io.foldmill.shuffle.sort.Keys;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A buffer's records in order, read where they lie: each partition once, and one at a time. */
public final class SortedRecords implements Entries {
  /** How many heads are drawn into the cache together. */
  private static final int WINDOW = 128;

  /** Later slices are long enough to outweigh their miss. */
  private static final int PREFETCHED_SLICES = 4;

  private final Pages pages;
  private final Heads heads;
  private final Keys keys;
  private final GroupTable groups;
  private final Slices slices;
  private final int[] steps;
  private final int[] bounds;
  private final @Nullable Interleaving interleaving;
  private final Entry entry = new Entry();
  private final byte[] repeated =
      new byte[2 * Bytes.MAX_VARINT + GroupTable.LONGEST_REPEATED + Bytes.SLACK];
  private final int[] window = new int[WINDOW];
  private int position;
  private int end;
  private int prefetchedEnd;
  private int nextSlice = Slices.NONE;

  SortedRecords(
      Storage storage, Keys keys, int[] steps, int[] bounds, @Nullable Interleaving interleaving) {
    pages = storage.pages;
    heads = storage.heads;
    groups = storage.groups;
    slices = storage.slices;
    this.keys = keys;
    this.steps = steps;
    this.bounds = bounds;
    this.interleaving = interleaving;
  }

  /** Turns to a partition, and tells whether it has records. */
  public boolean select(int partition) {
    position = bounds[partition];
    end = bounds[partition + 1];
    nextSlice = Slices.NONE;
    return position < end;
  }

  @Override
  public @Nullable Entry next() {
    if (nextSlice != Slices.NONE) {
      nextSlice = slices.read(nextSlice, entry);
      return entry;
    }
    if (position == end) {
      return null;
    }
    if (position >= prefetchedEnd) {
      prefetch();
    }
    int id = steps[position++];
    if (id < 0) {
      Objects.requireNonNull(interleaving).takeValue(~id, entry);
      return entry;
    }
    heads.locate(id, entry);
    if (id < groups.count()) {
      nextSlice = groups.firstSlice(id);
      if (groups.repeats(id) > 0) {
        Values.repeat(entry, groups.repeats(id) + 1, repeated);
      }
    }
    return entry;
  }

  private void prefetch() {
    int size = Math.min(WINDOW, bounds[bounds.length - 1] - position);
    prefetchedEnd = position + size;
    for (int i = 0; i < size; i++) {
      window[i] = Math.max(steps[position + i], ~steps[position + i]);
    }
    keys.prefetch(window, 0, size);
    int chains = 0;
    for (int i = 0; i < size; i++) {
      if (window[i] < groups.count()) {
        window[chains++] = groups.firstSlice(window[i]);
      }
    }
    for (int level = 0; level < PREFETCHED_SLICES && chains > 0; level++) {
      chains = followChains(chains);
    }
  }

  /** Replaces each slice in the window by its successor, and returns how many there were. */
  private int followChains(int chains) {
    int left = 0;
    for (int i = 0; i < chains; i++) {
      int slice = window[i];
      window[left] = slice;
      left += ~slice >>> 31; // Counts all but NONE, without a branch.
    }
    pages.prefetch(window, left, 0);
    pages.prefetch(window, left, Slices.TYPICAL_SIZE);
    for (int i = 0; i < left; i++) {
      window[i] = slices.next(window[i]);
    }
    return left;
  }
}
