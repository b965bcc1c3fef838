package io.foldmill.cli;

import io.foldmill.testkit.Launcher;
import io.foldmill.testkit.Parts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hadoop's own example jars, which the build fetches, and what tests need to compare with them. */
final class HadoopExamples {
  static final Path TEXT = Launcher.CHECKOUT.resolve("examples/input");

  private HadoopExamples() {}

  static Path jar(String version) {
    return Path.of("target/hadoop-examples/hadoop-mapreduce-examples-" + version + ".jar")
        .toAbsolutePath();
  }

  /** Returns the bytes of a job's part files, one after the other. */
  static byte[] bytesOf(Path output) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Path part : Parts.in(output)) {
      Files.copy(part, bytes);
    }
    return bytes.toByteArray();
  }

  /** Returns the line in which the pi example gives its result. */
  static String estimate(Launcher.Result pi) {
    return pi.out().lines().filter(line -> line.startsWith("Estimated")).findFirst().orElseThrow();
  }
}
