package io.foldmill.cli;

import io.foldmill.testkit.Launcher;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;

/** Runs the test kit's jobs as a user's jar, with their scratch files where a test can see them. */
final class TestJobs {
  private TestJobs() {}

  /** Returns a launcher that takes the job's own arguments. Scratch goes to {@code scratch}. */
  static Launcher launcher(Class<?> job, Path folder, Object... before) throws URISyntaxException {
    Path jar = Path.of(job.getProtectionDomain().getCodeSource().getLocation().toURI());
    Object[] command = {
      Launcher.COMMAND, "jar", jar, job.getName(), "-Dhadoop.tmp.dir=" + folder.resolve("scratch")
    };
    return Launcher.in(folder).program(ArrayUtils.addAll(before, command));
  }
}
