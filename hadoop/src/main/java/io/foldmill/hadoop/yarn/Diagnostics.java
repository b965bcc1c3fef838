package io.foldmill.hadoop.yarn;

import static java.util.stream.Collectors.joining;

import io.foldmill.Failure;
import java.util.List;

/** Reads the cause and the user's line out of a cluster's diagnostics, which are plain text. */
final class Diagnostics {
  private static final int MOST_LINES = 12;
  private static final String FRAME = "at ";
  private static final List<String> FRAMEWORK_FRAMES =
      List.of(
          "at java", "at jdk.", "at sun.", "at org.apache.hadoop.", "at io.foldmill.collector.");

  private Diagnostics() {}

  static Failure parse(List<String> diagnostics) {
    String text = String.join("\n", diagnostics);
    List<String> lines = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    String cause =
        lines.stream()
            .filter(line -> !line.startsWith(FRAME) && !line.startsWith("... "))
            .limit(MOST_LINES)
            .collect(joining("\n  "));
    String place =
        lines.stream()
            .filter(line -> line.startsWith(FRAME))
            .filter(frame -> FRAMEWORK_FRAMES.stream().noneMatch(frame::startsWith))
            .findFirst()
            .orElse("");
    return new Failure(cause.isEmpty() ? "The cluster gave no reason." : cause, place, "", text);
  }
}
