package io.foldmill.shuffle.format;

import java.io.IOException;

/** Walks a stream of entries one value at a time. It starts before the first. */
public final class Records {
  private final Entries entries;
  private Entry entry = new Entry();
  private int valueOffset;
  private int valueLength;
  private int valuesEnd;
  private int repeatsLeft;
  private long bytesThroughEntry;

  public Records(Entries entries) {
    this.entries = entries;
  }

  public boolean next() throws IOException {
    return nextInEntry() || nextEntry();
  }

  /** Moves to the entry's next value, if it has one. */
  public boolean nextInEntry() {
    if (repeatsLeft > 0) {
      repeatsLeft--;
      return true;
    }
    int at = valueOffset + valueLength;
    if (at == valuesEnd) {
      return false;
    }
    readValue(at);
    return true;
  }

  public boolean hasMoreInEntry() {
    return repeatsLeft > 0 || valueOffset + valueLength != valuesEnd;
  }

  /** Moves to the first value of the next entry, if there is one. */
  public boolean nextEntry() throws IOException {
    Entry next = entries.next();
    if (next == null) {
      return false;
    }
    if (entry != next) {
      entry = next;
    }
    valuesEnd = next.valuesOffset + next.valuesLength;
    bytesThroughEntry += next.valuesLength;
    readValue(next.valuesOffset);
    return true;
  }

  private void readValue(int at) {
    int header = Bytes.getVarint(entry.values, at);
    valueLength = header >>> 1;
    valueOffset = at + Bytes.varintSize(header);
    repeatsLeft = 0;
    if ((header & 1) != 0) {
      int times = Bytes.getVarint(entry.values, valueOffset);
      valueOffset += Bytes.varintSize(times);
      repeatsLeft = times - 1;
    }
  }

  /** Returns the entry that holds the current key, and the current value in its {@code values}. */
  public Entry entry() {
    return entry;
  }

  public int valueOffset() {
    return valueOffset;
  }

  public int valueLength() {
    return valueLength;
  }

  /** Returns the encoded size of all values up to and including the current one. */
  public long valueBytesRead() {
    return bytesThroughEntry - (valuesEnd - valueOffset - valueLength);
  }
}
