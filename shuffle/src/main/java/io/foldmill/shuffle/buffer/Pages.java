package io.foldmill.shuffle.buffer;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Hands out ranges of bytes, each within one page and named by an int. Addresses suffice for 256
 * MiB in any mix of sizes, plus one range of any size.
 */
final class Pages {
  private static final int OFFSET_BITS = 18;

  /** With their array headers, four pages fill G1's smallest region; none is humongous. */
  private static final int SIZE = (1 << OFFSET_BITS) - 64;

  /** A longer range gets an array of its own, which bounds the waste at the end of a page. */
  private static final int LARGE = 32 << 10;

  /** How far past any address {@link #prefetch} may reach. A page leaves that much unused. */
  static final int REACH = 192;

  private final Deque<byte[]> ordinary = new ArrayDeque<>();
  private final Deque<byte[]> free = new ArrayDeque<>();
  private byte[][] table = new byte[16][];
  private int count;
  private int next;
  private int room;
  private long usedBytes;
  private long largeBytes;

  @SuppressWarnings("UnusedVariable") // Java has no prefetch, and drops a load that goes nowhere.
  private int prefetched;

  /** Returns the address of a range. What follows it in its page is not in use yet. */
  int allocate(int length) {
    usedBytes += length;
    if (length > room) {
      if (length > LARGE) {
        largeBytes += length;
        return add(new byte[length]);
      }
      byte[] page = free.isEmpty() ? new byte[SIZE] : free.pop();
      ordinary.push(page);
      usedBytes += room;
      next = add(page);
      room = SIZE - REACH;
    }
    int address = next;
    next += length;
    room -= length;
    return address;
  }

  private int add(byte[] page) {
    if (count == table.length) {
      table = Arrays.copyOf(table, 2 * count);
    }
    table[count] = page;
    return count++ << OFFSET_BITS;
  }

  byte[] page(int address) {
    return table[address >>> OFFSET_BITS];
  }

  static int offset(int address) {
    return address & ((1 << OFFSET_BITS) - 1);
  }

  /**
   * Draws the byte that lies {@code ahead} of each address into the cache. The shorter such a loop,
   * the more misses the processor has under way at once, so it does nothing else.
   */
  void prefetch(int[] addresses, int count, int ahead) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += page(addresses[i])[offset(addresses[i]) + ahead];
    }
    prefetched = sum;
  }

  long usedBytes() {
    return usedBytes;
  }

  long capacityBytes() {
    return (long) (ordinary.size() + free.size()) * SIZE + largeBytes;
  }

  /** Forgets all ranges, and keeps the ordinary pages for new ones. */
  void clear() {
    free.addAll(ordinary);
    ordinary.clear();
    Arrays.fill(table, 0, count, null);
    count = 0;
    room = 0;
    usedBytes = 0;
    largeBytes = 0;
  }
}
