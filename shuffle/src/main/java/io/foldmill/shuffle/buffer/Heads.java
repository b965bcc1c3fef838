package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.format.RecordBatch;
import io.foldmill.shuffle.format.Values;
import io.foldmill.shuffle.sort.Keys;
import java.util.Arrays;

/**
 * The records that are stored whole and get sorted: the first of each key while keys are grouped,
 * and every record after that. Their ids count up in the order in which they came.
 */
final class Heads {
  static final int BYTES_PER_HEAD = 2 * Integer.BYTES;

  private static final int CACHE_LINE = 64;

  private final Pages pages;
  private int[] addresses = new int[RecordBatch.MAX_RECORDS];
  private int[] partitions = new int[RecordBatch.MAX_RECORDS];
  private int count;
  private long bytes;

  Heads(Pages pages) {
    this.pages = pages;
  }

  void addAll(RecordBatch batch) {
    for (int record = 0; record < batch.size(); record++) {
      add(batch, record);
    }
  }

  void add(RecordBatch batch, int record) {
    if (count == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * count);
      partitions = Arrays.copyOf(partitions, 2 * count);
    }
    int keyLength = batch.keyLength(record);
    int valueLength = batch.valueLength(record);
    int size = Bytes.varintSize(keyLength) + keyLength + Values.sizeOf(valueLength);
    int address = pages.allocate(size);
    bytes += size;
    byte[] page = pages.page(address);
    int at = Bytes.putVarint(page, Pages.offset(address), keyLength);
    Bytes.append(batch.bytes(), batch.keyOffset(record), page, at, keyLength);
    at = Values.putHeader(page, at + keyLength, valueLength);
    Bytes.append(batch.bytes(), batch.valueOffset(record), page, at, valueLength);
    addresses[count] = address;
    partitions[count++] = batch.partition(record);
  }

  /** Tells whether a head's key, which is known to have this length, has these bytes. */
  boolean hasKey(int id, byte[] key, int offset, int length) {
    int address = addresses[id];
    int start = Pages.offset(address) + Bytes.varintSize(length);
    return Bytes.equal(pages.page(address), start, key, offset, length);
  }

  /** Points the entry at a head's key and value. */
  void locate(int id, Entry entry) {
    int at = locateKey(id, entry);
    entry.setValues(entry.key, at, Values.sizeAt(entry.key, at));
  }

  /** Points the entry at a head's key, and returns the offset behind it. */
  int locateKey(int id, Entry entry) {
    int address = addresses[id];
    return entry.readKey(pages.page(address), Pages.offset(address));
  }

  /** Draws heads into the cache, with the caller's scratch. */
  void prefetch(int[] ids, int from, int to, int[] window) {
    for (int i = from; i < to; i++) {
      window[i - from] = addresses[ids[i]];
    }
    int last = (int) Math.min(bytes / count, Pages.REACH) - 1;
    for (int ahead = 0; ahead < last; ahead += CACHE_LINE) {
      pages.prefetch(window, to - from, ahead);
    }
    pages.prefetch(window, to - from, last);
  }

  int count() {
    return count;
  }

  /** The heads from one id up to another, for one thread. */
  final class Range implements Keys {
    private final int first;
    private final int end;
    private final int[] window = new int[RecordBatch.MAX_RECORDS];

    Range(int first, int end) {
      this.first = first;
      this.end = end;
    }

    @Override
    public int first() {
      return first;
    }

    @Override
    public int count() {
      return end - first;
    }

    @Override
    public int partition(int id) {
      return partitions[id];
    }

    @Override
    public int locateKey(int id, Entry entry) {
      return Heads.this.locateKey(id, entry);
    }

    @Override
    public void prefetch(int[] ids, int from, int to) {
      Heads.this.prefetch(ids, from, to, window);
    }
  }

  long capacityBytes() {
    return (long) addresses.length * BYTES_PER_HEAD;
  }

  void clear() {
    count = 0;
    bytes = 0;
  }
}
