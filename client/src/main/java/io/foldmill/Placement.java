package io.foldmill;

/** Where the tasks of a job run on one machine. */
public enum Placement {
  /** On threads of the submitting JVM. */
  THREADS,
  /** In worker JVMs, one task at a time each. */
  WORKERS,
  /** In the submitting JVM, one task at a time. */
  SERIAL
}
