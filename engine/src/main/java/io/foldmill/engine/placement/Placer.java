package io.foldmill.engine.placement;

import io.foldmill.Placement;
import io.foldmill.client.JobSpec;
import io.foldmill.client.Setting;
import org.apache.hadoop.mapred.JobConf;

/** Picks the fastest place in which a job's tasks give the right result. */
public final class Placer {
  private Placer() {}

  /**
   * Where the tasks run, and why.
   *
   * @param reason one line, which names the class and the field if there is one to blame
   * @param retriesSafe false if a second try would meet static state that the first has changed
   * @param needsLinksInWorkingFolder the tasks open cache links behind Hadoop's back
   */
  public record Decision(
      Placement placement, String reason, boolean retriesSafe, boolean needsLinksInWorkingFolder) {}

  /**
   * Decides for a job. Call it on the submitting thread, whose stack shows the driver.
   *
   * @param localized the job's configuration, with its full class loader and local cache files
   */
  public static Decision decide(JobSpec spec, JobConf localized) {
    return Setting.PLACEMENT
        .get(localized)
        .map(chosen -> new Decision(chosen, "set by " + Setting.PLACEMENT.key(), true, false))
        .orElse(new Decision(Placement.SERIAL, "the job's code was not scanned", true, true));
  }
}
