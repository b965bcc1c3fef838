package io.foldmill.shuffle.buffer;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.format.Entry;
import io.foldmill.shuffle.format.Values;

/**
 * Chains of growing slices, each of which holds whole values of one key, already encoded. A key's
 * values thus leave the buffer in a few bulk copies, and need no index.
 *
 * <p>A slice is the address of the next one, its own length, and the values. A chain's open end is
 * a <i>tail</i>: one long of the last slice's address, used bytes and capacity. The caller keeps it
 * where it looks anyway, so that adding a value touches no memory but the value's.
 */
final class Slices {
  static final int NONE = -1;

  /** The tail of a chain that has no slice yet. No slice has this address, as a head came first. */
  static final long EMPTY = 0;

  /** Most slices are the first or second of a chain, and about this long. */
  static final int TYPICAL_SIZE = 48;

  private static final int HEADER = 2 * Integer.BYTES;
  private static final int LEAST_CAPACITY = 24;
  private static final int MOST_CAPACITY = 4096 - HEADER;

  /** A larger value gets a slice that fits it exactly. Such a tail has no capacity. */
  private static final int LARGE = MOST_CAPACITY / 4;

  private final Pages pages;

  Slices(Pages pages) {
    this.pages = pages;
  }

  /** Adds a value to a chain, and returns its new tail. */
  long add(long tail, byte[] value, int offset, int length) {
    int size = Values.sizeOf(length);
    int room = capacity(tail) - used(tail);
    if (size > room) {
      int wanted = Math.max(2 * capacity(tail) + HEADER, LEAST_CAPACITY);
      long next = newSlice(wanted, value, offset, length);
      if (tail != EMPTY) {
        end(tail, address(next));
      }
      return next;
    }
    byte[] page = pages.page(address(tail));
    int at = Values.putHeader(page, Pages.offset(address(tail)) + HEADER + used(tail), length);
    if (room > Bytes.SLACK) {
      Bytes.append(value, offset, page, at, length);
    } else {
      System.arraycopy(value, offset, page, at, length);
    }
    return tail + ((long) size << Short.SIZE);
  }

  private long newSlice(int wanted, byte[] value, int offset, int length) {
    int size = Values.sizeOf(length);
    int capacity = size > LARGE ? 0 : Math.min(Math.max(wanted, 2 * size), MOST_CAPACITY);
    int address = pages.allocate(HEADER + Math.max(size, capacity));
    byte[] page = pages.page(address);
    int start = Pages.offset(address);
    Bytes.putLong(page, start, (long) NONE << Integer.SIZE | size);
    Bytes.append(value, offset, page, Values.putHeader(page, start + HEADER, length), length);
    return (long) address << Integer.SIZE | (capacity == 0 ? 0 : size << Short.SIZE | capacity);
  }

  /** Completes the last slice of a chain, which makes it readable. */
  void end(long tail, int nextSlice) {
    byte[] page = pages.page(address(tail));
    int start = Pages.offset(address(tail));
    Bytes.putInt(page, start, nextSlice);
    if (capacity(tail) != 0) {
      Bytes.putInt(page, start + Integer.BYTES, used(tail));
    }
  }

  /** Points the entry at a slice's values, and returns the next slice. */
  int read(int slice, Entry entry) {
    byte[] page = pages.page(slice);
    long header = Bytes.getLong(page, Pages.offset(slice));
    entry.setValues(page, Pages.offset(slice) + HEADER, (int) header);
    return (int) (header >> Integer.SIZE);
  }

  int next(int slice) {
    return Bytes.getInt(pages.page(slice), Pages.offset(slice));
  }

  /** Returns an address at or just before the place of a chain's next value. */
  static int frontier(long tail) {
    return address(tail) + used(tail) + HEADER;
  }

  static int address(long tail) {
    return (int) (tail >>> Integer.SIZE);
  }

  private static int used(long tail) {
    return (int) tail >>> Short.SIZE;
  }

  private static int capacity(long tail) {
    return (int) tail & 0xFFFF;
  }
}
