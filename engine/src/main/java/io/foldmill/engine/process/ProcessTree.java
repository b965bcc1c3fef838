package io.foldmill.engine.process;

import java.util.List;

/** A child process, with all that it started. */
public final class ProcessTree {
  private ProcessTree() {}

  /** Kills the tree without waiting. What the process has written can still be read. */
  public static void kill(Process root) {
    if (root.isAlive()) {
      List<ProcessHandle> descendants = root.descendants().toList(); // Orphans cannot be found.
      root.toHandle().destroyForcibly(); // Unlike the process's own, this leaves its pipes open.
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
