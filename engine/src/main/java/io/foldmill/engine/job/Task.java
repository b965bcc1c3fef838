package io.foldmill.engine.job;

import io.foldmill.collector.MapOutput;
import org.apache.hadoop.mapred.TaskID;
import org.jspecify.annotations.Nullable;

/** A map or a reduce. It is in one hand at a time: the queue's, a lane's or the job's. */
final class Task {
  final Phase phase;
  final TaskID id;
  int tries;
  int failures;
  @Nullable MapOutput output;

  Task(Phase phase, TaskID id) {
    this.phase = phase;
    this.id = id;
  }

  /** Returns the task's name in a sentence, such as "Map 3". */
  @Override
  public String toString() {
    return phase.noun + " " + id.getId();
  }
}
