package io.foldmill.history.report;

import io.foldmill.Activity;
import io.foldmill.Failure;
import io.foldmill.JobEvent;
import io.foldmill.client.JobHandle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.JobStatus;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a job, apart from its tries and its settings.
 *
 * @param placed null before the engine has chosen, and on a cluster
 * @param millis where the time went; empty until the job has ended
 * @param advice the most important first
 */
public record JobReport(
    JobSummary job,
    float setupProgress,
    float cleanupProgress,
    int maps,
    int reduces,
    JobEvent.@Nullable Placed placed,
    @Nullable Failure failure,
    List<String> warnings,
    Map<Activity, Long> millis,
    List<Advice> advice,
    List<CounterValue> counters) {

  /** Returns the report of a job that has had these events so far. */
  public static JobReport of(JobHandle job, List<JobEvent> events) throws IOException {
    JobEvent.Submitted submitted = null;
    JobEvent.Placed placed = null;
    JobEvent.Ended ended = null;
    List<String> warnings = new ArrayList<>();
    for (JobEvent event : events) {
      if (event instanceof JobEvent.Submitted first) {
        submitted = first;
      } else if (event instanceof JobEvent.Placed placement) {
        placed = placement;
      } else if (event instanceof JobEvent.Warned warned) {
        warnings.add(warned.message());
      } else if (event instanceof JobEvent.Ended last) {
        ended = last;
      }
    }
    JobStatus status = job.status();
    return new JobReport(
        JobSummary.of(status),
        status.getSetupProgress(),
        status.getCleanupProgress(),
        submitted == null ? 0 : submitted.maps(),
        submitted == null ? 0 : submitted.reduces(),
        placed,
        ended == null ? null : ended.failure(),
        warnings,
        ended == null ? Map.of() : ended.millis(),
        Advice.on(events),
        CounterValue.allIn(job.counters()));
  }
}
