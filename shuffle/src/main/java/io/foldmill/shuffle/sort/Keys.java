package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.format.Entry;

/** Keys with consecutive ids, which stay in place while they are sorted. */
public interface Keys {
  int first();

  int count();

  int partition(int id);

  /** Points the entry at a key, and returns the offset behind it. */
  int locateKey(int id, Entry entry);

  /** Draws up to 256 keys into the cache, so that their misses overlap. */
  void prefetch(int[] ids, int from, int to);
}
