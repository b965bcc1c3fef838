package io.foldmill.shuffle.sort;

import java.io.IOException;

/** Sorts ranges of an array of ids by their keys, stably. */
interface RangeSort {
  void sort(int from, int to) throws IOException;
}
