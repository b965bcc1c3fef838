package io.foldmill.shuffle.spill;

import java.io.IOException;

/** A run's blocks and their index, in one place or the other. Immutable. */
sealed interface Contents permits InMemory, OnDisk {
  /** Returns the segment of {@code run}, whose contents these are, for a partition. */
  Segment segment(Run run, int partition) throws IOException;

  /** Appends the run to a file, with word of how many runs will follow it there. */
  OnDisk writeTo(RunFile file, int following) throws IOException;

  Shape shape();
}
