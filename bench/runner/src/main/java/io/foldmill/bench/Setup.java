package io.foldmill.bench;

/** What a run is given: the same for every engine, unless the comparison is about it. */
record Setup(double scale, String heap, int cores) {}
