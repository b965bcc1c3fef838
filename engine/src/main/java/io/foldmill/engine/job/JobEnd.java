package io.foldmill.engine.job;

import io.foldmill.Failure;
import io.foldmill.Outcome;

/** Cuts a job's course short. */
final class JobEnd extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Outcome outcome;
  final transient Failure failure;

  JobEnd(Outcome outcome, Failure failure) {
    super(failure.cause(), null, false, false);
    this.outcome = outcome;
    this.failure = failure;
  }
}
