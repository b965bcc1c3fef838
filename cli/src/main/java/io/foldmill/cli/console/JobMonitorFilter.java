package io.foldmill.cli.console;

import java.util.Set;

/**
 * Picks the news out of what Hadoop's client logs while it waits for a job. The engine reports the
 * start and the end of its own jobs, so for them that leaves the counters of one that succeeded.
 */
final class JobMonitorFilter {
  static final Set<String> LOGGERS =
      Set.of("org.apache.hadoop.mapreduce.Job", "org.apache.hadoop.streaming.StreamJob");

  private static final String EMBEDDED_JOB = "job_foldmill";

  private enum Watching {
    EMBEDDED,
    FAILED,
    OTHER
  }

  /** Most of the lines name no job, but one thread waits for one job at a time. */
  private final ThreadLocal<Watching> watching = ThreadLocal.withInitial(() -> Watching.OTHER);

  /** Streaming puts its own "Error launching job" before the reason for a refusal. */
  static String withoutPreamble(String message) {
    return message.startsWith("Error ")
        ? message.replaceFirst("^Error [Ll]aunching.*? : ", "")
        : message;
  }

  boolean isNews(String message) {
    if (message.startsWith("Running job: ")) {
      watching.set(message.contains(EMBEDDED_JOB) ? Watching.EMBEDDED : Watching.OTHER);
    } else if (message.startsWith("Job " + EMBEDDED_JOB)
        && message.contains(" failed with state ")) {
      watching.set(Watching.FAILED);
    }
    if (message.startsWith("Counters: ")) {
      return watching.get() != Watching.FAILED;
    }
    if (message.startsWith(" map ")) {
      return watching.get() == Watching.OTHER;
    }
    return !message.contains(EMBEDDED_JOB)
        && !message.startsWith("The url to track the job: ")
        && !message.equals("Job not successful!")
        && !message.startsWith("Unrecognized option: ");
  }
}
