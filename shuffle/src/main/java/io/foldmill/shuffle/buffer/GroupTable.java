package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.format.RecordBatch;
import java.util.Arrays;

/**
 * Groups records by partition and key bytes. A key's first record becomes a head, whose id is the
 * group's. While later values equal the first they are only counted; from then on they go to
 * slices.
 *
 * <p>Slots of four bytes lead to groups of 32, which hold a short key and a short value in full. A
 * repeated record therefore touches two cache lines and writes one word. Groups lie in the order of
 * first sight, which keeps the frequent ones together.
 */
final class GroupTable {
  /** The group, its first slice, and up to four slots. */
  static final int BYTES_PER_GROUP = 32 + 5 * Integer.BYTES;

  /** Longer values are not checked for repeats. */
  static final int LONGEST_REPEATED = 256;

  private static final int SHORT_KEY = 2 * Long.BYTES;
  private static final int FIRST_SLOTS = 4 * RecordBatch.MAX_RECORDS;

  // A slot is zero, or eight bits of the hash above the group's id plus one.
  private static final int ID_BITS = 24;
  private static final int ID_MASK = (1 << ID_BITS) - 1;

  // The words of a group. A long key's first two are a hash of its bytes, and its length.
  private static final int WORDS = 4;
  private static final int KEY_LOW = 0;
  private static final int KEY_HIGH = 1;
  private static final int STATE = 2;

  /** The first value's token, or the tail once there are slices. */
  private static final int VALUE = 3;

  // The state, from the top: the shape (partition and key length), the kind, the repeats.
  private static final int SHAPE_SHIFT = 28;
  private static final int KIND_SHIFT = 24;
  private static final int MOST_REPEATS = (1 << KIND_SHIFT) - 1;

  // The kinds up to eight are the length of a first value that is its own token.
  private static final int LONG_VALUE = Long.BYTES + 1;
  private static final int SLICED = 15;

  private final Pages pages;
  private final Heads heads;
  private final Slices slices;
  private int[] slots = new int[FIRST_SLOTS];
  private int mask = FIRST_SLOTS - 1;
  private long[] groups = new long[WORDS * FIRST_SLOTS / 2];
  private int[] firstSlices = new int[FIRST_SLOTS / 2];
  private int count;

  // For each record of the current batch.
  private final long[] lows = new long[RecordBatch.MAX_RECORDS];
  private final long[] highs = new long[RecordBatch.MAX_RECORDS];
  private final int[] hashes = new int[RecordBatch.MAX_RECORDS];
  private final int[] ids = new int[RecordBatch.MAX_RECORDS];

  // For those of them whose values go to slices.
  private final int[] sliced = new int[RecordBatch.MAX_RECORDS];
  private final int[] frontiers = new int[RecordBatch.MAX_RECORDS];

  private final byte[] lastLongValue = new byte[LONGEST_REPEATED + Bytes.SLACK];
  private int lastLongLength;
  private long longValuesSeen;

  @SuppressWarnings("UnusedVariable") // Java has no prefetch, and drops a load that goes nowhere.
  private long prefetched;

  GroupTable(Pages pages, Heads heads, Slices slices) {
    this.pages = pages;
    this.heads = heads;
    this.slices = slices;
  }

  /**
   * Returns each record's group, valid until the next call. All heads so far must be groups.
   *
   * <p>Whatever is likely to miss the cache is first loaded by a loop that does nothing else, as
   * misses that overlap cost a tenth of those that do not.
   */
  int[] addAll(RecordBatch batch) {
    if (count + batch.size() > (mask + 1) / 2) {
      grow();
    }
    boolean hasLongKeys = hashKeys(batch);
    loadSlots(batch.size());
    guessGroups(batch.size());
    prefetchGroups(batch.size());
    if (hasLongKeys && count > 0) {
      heads.prefetch(ids, 0, batch.size(), frontiers);
    }
    addToSlices(batch, countRepeats(batch));
    return ids;
  }

  private boolean hashKeys(RecordBatch batch) {
    boolean hasLongKeys = false;
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.size(); i++) {
      int offset = batch.keyOffset(i);
      int length = batch.keyLength(i);
      long low;
      long high;
      if (length <= SHORT_KEY) {
        low = Bytes.word(bytes, offset, length);
        high = Bytes.word(bytes, offset + Long.BYTES, Math.max(length - Long.BYTES, 0));
      } else {
        low = digest(bytes, offset, length);
        high = length;
        hasLongKeys = true;
      }
      lows[i] = low;
      highs[i] = high;
      hashes[i] = hash(low, high, shape(batch.partition(i), length));
    }
    return hasLongKeys;
  }

  private void loadSlots(int records) {
    for (int i = 0; i < records; i++) {
      ids[i] = slots[hashes[i] & mask];
    }
  }

  /** Guesses by the hash bits in the slots alone, and guesses group 0 for a new key. */
  private void guessGroups(int records) {
    for (int i = 0; i < records; i++) {
      int hash = hashes[i];
      int found = ids[i];
      for (int slot = hash; (found ^ hash) >>> ID_BITS != 0 && found != 0; ) {
        found = slots[++slot & mask];
      }
      ids[i] = Math.max((found & ID_MASK) - 1, 0);
    }
  }

  private void prefetchGroups(int records) {
    long sum = 0;
    for (int i = 0; i < records; i++) {
      sum += groups[WORDS * ids[i] + KEY_LOW] + groups[WORDS * ids[i] + VALUE];
    }
    prefetched = sum;
  }

  /** Settles each record's group, and returns how many are neither heads nor repeats. */
  private int countRepeats(RecordBatch batch) {
    byte[] bytes = batch.bytes();
    int others = 0;
    for (int i = 0; i < batch.size(); i++) {
      int offset = batch.valueOffset(i);
      int length = batch.valueLength(i);
      int kind = Math.min(length, LONG_VALUE);
      long token =
          kind == LONG_VALUE ? tokenOf(bytes, offset, length) : Bytes.word(bytes, offset, length);
      if ((ids[i] >= count || !belongs(batch, i, ids[i])) && !findOrAdd(batch, i, kind, token)) {
        continue;
      }
      int group = WORDS * ids[i];
      long state = groups[group + STATE];
      if (kindOf(state) != SLICED) {
        // One more repeat must not carry into the kind.
        if (kindOf(state) == kind && kindOf(state + 1) == kind && groups[group + VALUE] == token) {
          groups[group + STATE] = state + 1;
          continue;
        }
        groups[group + STATE] = state | (long) SLICED << KIND_SHIFT;
        groups[group + VALUE] = Slices.EMPTY;
      }
      frontiers[others] = Slices.frontier(groups[group + VALUE]);
      sliced[others++] = i;
    }
    return others;
  }

  private boolean belongs(RecordBatch batch, int record, int id) {
    int group = WORDS * id;
    int length = batch.keyLength(record);
    long difference =
        (groups[group + KEY_LOW] ^ lows[record])
            | (groups[group + KEY_HIGH] ^ highs[record])
            | ((groups[group + STATE] >>> SHAPE_SHIFT) ^ shape(batch.partition(record), length));
    return difference == 0
        && (length <= SHORT_KEY
            || heads.hasKey(id, batch.bytes(), batch.keyOffset(record), length));
  }

  /** Corrects a wrong guess, and returns false if it had to make a new group. */
  private boolean findOrAdd(RecordBatch batch, int record, int kind, long token) {
    int hash = hashes[record];
    int slot = hash & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) { // Ends: half the slots are empty.
      ids[record] = (slots[slot] & ID_MASK) - 1;
      if ((slots[slot] ^ hash) >>> ID_BITS == 0 && belongs(batch, record, ids[record])) {
        return true;
      }
    }
    heads.add(batch, record);
    int id = count++;
    long shape = shape(batch.partition(record), batch.keyLength(record));
    slots[slot] = (hash & ~ID_MASK) | (id + 1);
    groups[WORDS * id + KEY_LOW] = lows[record];
    groups[WORDS * id + KEY_HIGH] = highs[record];
    groups[WORDS * id + STATE] = (shape << SHAPE_SHIFT) | ((long) kind << KIND_SHIFT);
    groups[WORDS * id + VALUE] = token;
    firstSlices[id] = Slices.NONE;
    ids[record] = id;
    return false;
  }

  private void addToSlices(RecordBatch batch, int records) {
    pages.prefetch(frontiers, records, 0);
    for (int i = 0; i < records; i++) {
      int record = sliced[i];
      int id = ids[record];
      long tail = groups[WORDS * id + VALUE];
      long next =
          slices.add(tail, batch.bytes(), batch.valueOffset(record), batch.valueLength(record));
      groups[WORDS * id + VALUE] = next;
      if (tail == Slices.EMPTY) {
        firstSlices[id] = Slices.address(next);
      }
    }
  }

  /** Numbers long values so that a stretch of equal ones, such as a file's name, shares a token. */
  private long tokenOf(byte[] value, int offset, int length) {
    if (length > LONGEST_REPEATED) {
      lastLongLength = 0;
      longValuesSeen++;
    } else if (length != lastLongLength || !Bytes.equal(lastLongValue, 0, value, offset, length)) {
      Bytes.append(value, offset, lastLongValue, 0, length);
      lastLongLength = length;
      longValuesSeen++;
    }
    return longValuesSeen;
  }

  private void grow() {
    useSlots(2 * (mask + 1));
    if (firstSlices.length < (mask + 1) / 2) {
      firstSlices = Arrays.copyOf(firstSlices, 2 * firstSlices.length);
      groups = Arrays.copyOf(groups, 2 * groups.length);
    }
    for (int first = 0; first < count; first += hashes.length) {
      rehash(first, Math.min(hashes.length, count - first));
    }
  }

  /** Going by id leaves the frequent keys in the slots where they are looked for first. */
  private void rehash(int first, int size) {
    for (int i = 0; i < size; i++) {
      int group = WORDS * (first + i);
      long shape = groups[group + STATE] >>> SHAPE_SHIFT;
      hashes[i] = hash(groups[group + KEY_LOW], groups[group + KEY_HIGH], shape);
    }
    loadSlots(size);
    for (int i = 0; i < size; i++) {
      int slot = hashes[i] & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = (hashes[i] & ~ID_MASK) | (first + i + 1);
    }
  }

  /** Uses only the start of a large array, so that a small map pays for no more than it needs. */
  private void useSlots(int size) {
    if (size > slots.length) {
      slots = new int[size];
    } else {
      Arrays.fill(slots, 0, size, 0);
    }
    mask = size - 1;
  }

  private static long shape(int partition, int keyLength) {
    return (long) partition << 5 | Math.min(keyLength, SHORT_KEY + 1);
  }

  private static int kindOf(long state) {
    return (int) (state >>> KIND_SHIFT) & SLICED;
  }

  private static int hash(long low, long high, long shape) {
    return (int) ((mix(mix(low) + high + (shape << SHAPE_SHIFT)) * 0xD6E8FEB86659FD93L) >>> 32);
  }

  private static long digest(byte[] key, int offset, int length) {
    long digest = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      digest = mix(digest + Bytes.word(key, offset + i, length - i));
    }
    return digest;
  }

  /** Multiplying spreads each bit upwards; the shift brings the top ones back down. */
  private static long mix(long word) {
    long product = word * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 32);
  }

  /** Makes the slices readable. Nothing may be added after this. */
  void seal() {
    for (int id = 0; id < count; id++) {
      if (firstSlices[id] != Slices.NONE) {
        slices.end(groups[WORDS * id + VALUE], Slices.NONE);
      }
      // Groups shrink to one word each, which is all that their reader needs.
      long repeats = groups[WORDS * id + STATE] & MOST_REPEATS;
      groups[id] = (long) firstSlices[id] << Integer.SIZE | repeats;
    }
  }

  int count() {
    return count;
  }

  /** Returns how often a sealed group's first value came again before any other. */
  int repeats(int id) {
    return (int) groups[id];
  }

  /** Returns the first slice of a sealed group. */
  int firstSlice(int id) {
    return (int) (groups[id] >> Integer.SIZE);
  }

  long capacityBytes() {
    return (long) Long.BYTES * groups.length
        + (long) Integer.BYTES * (slots.length + firstSlices.length);
  }

  void clear() {
    count = 0;
    useSlots(FIRST_SLOTS);
  }
}
