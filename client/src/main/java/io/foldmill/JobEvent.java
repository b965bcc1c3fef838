package io.foldmill;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a job. Events arrive in order: {@link Submitted} first, {@link Ended}
 * last, and every try that started ends before the job does.
 */
public sealed interface JobEvent {
  /** Returns when it happened, in milliseconds since the epoch. */
  long time();

  /**
   * The job was accepted. Its priority runs from 1 (very low) to 5 (very high); 0 is the default.
   */
  record Submitted(
      long time, JobID job, String name, String user, int priority, int maps, int reduces)
      implements JobEvent {}

  /** The engine chose where the tasks run, and how many at once. */
  record Placed(long time, Placement placement, int slots, String reason) implements JobEvent {}

  /** The job moved on. Phases run from 0 to 1, and the counts include the running tries. */
  record Progressed(
      long time,
      float setup,
      float map,
      float reduce,
      float cleanup,
      Counts counts,
      List<Running> running)
      implements JobEvent {}

  /** How far one running try has come, and the status that it last set. */
  record Running(TaskAttemptID attempt, float progress, String status) {}

  /** A try started on a slot (a thread, a worker or a node). A map's input is its split. */
  record AttemptStarted(long time, TaskAttemptID attempt, String slot, String input)
      implements JobEvent {}

  /** A try ended. Its log is the last of what its worker or script wrote to stderr. */
  record AttemptEnded(
      long time,
      TaskAttemptID attempt,
      Outcome outcome,
      String status,
      Counts counts,
      @Nullable Failure failure,
      String log)
      implements JobEvent {}

  /** The job's priority was changed while it ran. */
  record PriorityChanged(long time, int priority) implements JobEvent {}

  /** Something looks like a mistake, but the job goes on. */
  record Warned(long time, String message) implements JobEvent {}

  /** The job ended. The counts are its successful tries'; the milliseconds come from sampling. */
  record Ended(
      long time,
      Outcome outcome,
      Counts counts,
      @Nullable Failure failure,
      Map<Activity, Long> millis)
      implements JobEvent {}
}
