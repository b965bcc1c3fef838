package io.foldmill.engine.placement;

import static io.foldmill.Placement.SERIAL;
import static io.foldmill.Placement.THREADS;
import static io.foldmill.Placement.WORKERS;

import io.foldmill.Placement;
import io.foldmill.client.JobSpec;
import io.foldmill.client.Setting;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Picks the fastest place in which a job's tasks give the right result. */
public final class Placer {
  /**
   * Where the tasks run, and why.
   *
   * @param reason one line, which names the class and the field if there is one to blame
   * @param retriesSafe false if a second try would meet static state that the first has changed
   * @param needsLinksInWorkingFolder the tasks open cache links behind Hadoop's back
   */
  public record Decision(
      Placement placement, String reason, boolean retriesSafe, boolean needsLinksInWorkingFolder) {}

  private final Evidence evidence;
  private final Findings findings;
  private final boolean needsLinks;

  private Placer(Evidence evidence, boolean hasLinks) {
    this.evidence = evidence;
    this.findings = evidence.findings;
    boolean seesAll = findings.serial == null;
    this.needsLinks = hasLinks && (findings.fileUse != null || !seesAll);
  }

  /**
   * Decides for a job, and never throws. Call it on the submitting thread, whose stack shows the
   * driver.
   *
   * @param localized the job's configuration, with its full class loader and local cache files
   */
  public static Decision decide(JobSpec spec, JobConf localized) {
    Optional<Placement> chosen = Optional.empty();
    boolean hasLinks = hasLinks(localized);
    try {
      chosen = Setting.PLACEMENT.get(localized);
      Placer placer = new Placer(new Evidence(spec, localized), hasLinks);
      return chosen.isPresent() ? placer.obey(chosen.get()) : placer.choose();
    } catch (IOException | RuntimeException | LinkageError e) {
      return chosen.isPresent()
          ? new Decision(chosen.get(), setByUser(), true, hasLinks)
          : new Decision(SERIAL, "its code cannot be checked: " + e.getMessage(), false, hasLinks);
    }
  }

  private Decision choose() throws IOException {
    if (findings.serial != null) {
      return place(SERIAL, findings.serial);
    }
    if (evidence.settings.databaseKey != null) {
      return place(
          SERIAL, evidence.settings.databaseKey + " names a database inside the submitting JVM");
    }
    String need = needForOwnJvm();
    if (need == null) {
      return place(THREADS, "its tasks share nothing that they change");
    }
    String tie = evidence.tie();
    return tie == null ? place(WORKERS, need) : place(SERIAL, tie);
  }

  private Decision obey(Placement chosen) {
    String tie = chosen == WORKERS ? evidence.hardTie() : null;
    return tie == null ? place(chosen, setByUser()) : place(SERIAL, tie);
  }

  private @Nullable String needForOwnJvm() {
    if (findings.change != null) {
      return findings.change;
    }
    if (findings.exit != null) {
      return findings.exit;
    }
    if (evidence.settings.environmentKey != null) {
      return evidence.settings.environmentKey + " gives the tasks an environment of their own";
    }
    return needsLinks ? findings.fileUse : null;
  }

  private Decision place(Placement placement, String reason) {
    boolean leavesTraces = findings.change != null || findings.partial;
    return new Decision(placement, reason, placement != SERIAL || !leavesTraces, needsLinks);
  }

  private static String setByUser() {
    return "set by ".concat(Setting.PLACEMENT.key());
  }

  /** The jars of -libjars travel as cache files too, but nobody opens them by name. */
  private static boolean hasLinks(JobConf conf) {
    for (String file : conf.getTrimmedStrings(MRJobConfig.CACHE_FILES)) {
      if (!file.contains("/libjars/")) {
        return true;
      }
    }
    return conf.getTrimmedStrings(MRJobConfig.CACHE_ARCHIVES).length > 0;
  }
}
