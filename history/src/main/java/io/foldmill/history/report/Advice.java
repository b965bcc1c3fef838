package io.foldmill.history.report;

import io.foldmill.JobEvent;
import java.util.List;

/**
 * A change that would make a job faster, found in its own numbers.
 *
 * @param finding what the numbers show, as a sentence
 * @param cure what to change, as a sentence
 * @param lostMillis a rough estimate of what it cost, good only for ranking
 */
public record Advice(String title, String finding, String cure, long lostMillis) {
  /** A job that is over sooner gets no advice: there is too little to win. */
  public static final long SMALL_JOB_MILLIS = 1000;

  /** Returns the advice on a job that succeeded, the most important first. */
  public static List<Advice> on(List<JobEvent> events) {
    return Advisor.advise(events, Runtime.getRuntime().availableProcessors());
  }
}
