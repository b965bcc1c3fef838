package io.foldmill.shuffle.sort;

import java.util.Arrays;

/** A stack of ints that grows as needed. */
final class IntStack {
  private int[] values = new int[64];
  private int size;

  IntStack push(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
    return this;
  }

  int pop() {
    return values[--size];
  }

  boolean isEmpty() {
    return size == 0;
  }
}
