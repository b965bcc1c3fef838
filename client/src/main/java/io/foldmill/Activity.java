package io.foldmill;

/** What a task spends its time on. */
public enum Activity {
  /** Reading and decoding input. */
  READ,
  /** The mapper's own code. */
  MAP,
  /** Grouping, sorting and combining map output. */
  SORT,
  /** Writing map output to scratch files. */
  SPILL,
  /** Merging map outputs for a reducer. */
  MERGE,
  /** The reducer's own code. */
  REDUCE,
  /** Encoding and writing output. */
  WRITE
}
