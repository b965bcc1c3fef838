package io.foldmill.shuffle.sort;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.format.Entry;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of a sorted range of ids for a merge. They lie scattered, so it copies a few at a
 * time to where they stay in the cache until their turn comes.
 */
final class Chunk {
  private static final int STAGED_KEYS = 32;
  private static final int STAGED_BYTES = 1024;

  private final Keys keys;
  private final int[] ids;
  private final int end;
  private final Entry entry = new Entry();
  private final byte[] staged = new byte[STAGED_BYTES + Bytes.MAX_VARINT];
  private final int[] stagedIds = new int[STAGED_KEYS];
  private int next;
  private int stagedStart;
  private int stagedEnd;
  private int stagedOffset;
  private int prefetchedEnd;

  Chunk(Keys keys, int[] ids, int from, int to) {
    this.keys = keys;
    this.ids = ids;
    next = from;
    stagedEnd = from;
    end = to;
  }

  /** Returns the next key, or null at the end. */
  @Nullable Entry nextKey() {
    if (next == end) {
      return null;
    }
    if (next == stagedEnd && !stage()) {
      stagedEnd++; // This key is too long to copy, and the entry points at it already.
    } else {
      stagedOffset = entry.readKey(staged, stagedOffset);
    }
    next++;
    return entry;
  }

  /** Returns the id of the key that was returned last. */
  int id() {
    return stagedIds[next - 1 - stagedStart];
  }

  private boolean stage() {
    int last = Math.min(next + STAGED_KEYS, end);
    keys.prefetch(ids, Math.max(next, prefetchedEnd), last);
    prefetchedEnd = last;
    stagedStart = next;
    System.arraycopy(ids, next, stagedIds, 0, last - next);
    for (int at = 0; stagedEnd < last; stagedEnd++) {
      keys.locateKey(ids[stagedEnd], entry);
      if (entry.keyLength > STAGED_BYTES - at) {
        break;
      }
      at = Bytes.putVarint(staged, at, entry.keyLength);
      Bytes.append(entry.key, entry.keyOffset, staged, at, entry.keyLength);
      at += entry.keyLength;
    }
    stagedOffset = 0;
    return stagedEnd > next;
  }
}
