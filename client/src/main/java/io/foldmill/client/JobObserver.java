package io.foldmill.client;

import io.foldmill.JobEvent;
import java.util.function.Consumer;

/**
 * Follows every job that the engine runs in this process. Found by {@link java.util.ServiceLoader}.
 */
public interface JobObserver {
  /**
   * Returns the consumer of one job's events. It is called on the job's own thread, before any
   * client learns of the event, so it must be quick.
   */
  Consumer<JobEvent> observe(JobSpec spec, JobControls controls);
}
