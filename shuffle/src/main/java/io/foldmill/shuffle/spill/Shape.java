package io.foldmill.shuffle.spill;

/** The measures of a run: the length of all its blocks, and that of the largest. */
record Shape(int partitions, long length, int largestBlock) {}
