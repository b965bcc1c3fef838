package io.foldmill.collector;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A fault in a job or its input that no retry can cure, told in the user's terms. */
public final class PermanentFault extends IOException {
  private static final long serialVersionUID = 1;

  private final String problem;
  private final String cure;

  public PermanentFault(String problem, String cure) {
    this(problem, cure, null);
  }

  public PermanentFault(String problem, String cure, @Nullable Throwable cause) {
    super(problem + " " + cure, cause);
    this.problem = problem;
    this.cure = cure;
  }

  /** Returns a sentence that says what is wrong. */
  public String problem() {
    return problem;
  }

  /** Returns a sentence that says what to do. */
  public String cure() {
    return cure;
  }
}
