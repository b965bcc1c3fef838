package io.foldmill.client.check;

import io.foldmill.client.Split;
import java.util.List;

/** How much input a job has. A mistake in code that never runs is no reason to stop a job. */
public enum Input {
  /** No splits, so no map starts. */
  NONE,
  /** Splits of no length: maps start, but may see no record. */
  EMPTY,
  /** Splits that hold something. */
  SOME;

  /** Returns how much these splits hold. They are sorted longest first. */
  public static Input of(List<Split> splits) {
    if (splits.isEmpty()) {
      return NONE;
    }
    return splits.get(0).length() == 0 ? EMPTY : SOME;
  }
}
