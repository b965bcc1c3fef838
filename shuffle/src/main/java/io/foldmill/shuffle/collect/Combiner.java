package io.foldmill.shuffle.collect;

import io.foldmill.shuffle.format.BlockWriter;
import io.foldmill.shuffle.format.Entries;
import java.io.IOException;

/** Replaces a map's sorted records by fewer. */
public interface Combiner {
  /** Combines one partition, which is not empty. What it writes is not sorted again. */
  void combine(Entries input, BlockWriter output) throws IOException;

  /** Tells whether all records so far must still be combined together, even if they spill. */
  boolean needsAllAtOnce();
}
