package io.foldmill.shuffle;

import java.io.IOException;
import java.nio.file.Path;

/** A scratch file no longer holds what was written to it. */
public final class DamagedSpillException extends IOException {
  private static final long serialVersionUID = 1;

  private final String file;

  public DamagedSpillException(Path file, String symptom) {
    super("The scratch file " + file + " is damaged: " + symptom + ".");
    this.file = file.toString();
  }

  public Path file() {
    return Path.of(file);
  }
}
