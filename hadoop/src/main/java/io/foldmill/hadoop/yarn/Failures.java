package io.foldmill.hadoop.yarn;

import static java.util.stream.Collectors.joining;

import io.foldmill.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** Reads the cause and the user's line out of one job's diagnostics, which are plain text. */
final class Failures {
  private static final int MOST_LINES = 12;
  private static final String FRAME = "at ";
  private static final List<String> FRAMEWORK_FRAMES =
      List.of(
          "at java", "at jdk.", "at sun.", "at org.apache.hadoop.", "at io.foldmill.collector.");

  private final Map<String, Failure> byTask = new HashMap<>();

  Failure ofAttempt(TaskAttemptID attempt, List<String> diagnostics) {
    Failure failure = parse(String.join("\n", diagnostics));
    byTask.put(attempt.getTaskID().toString(), failure);
    return failure;
  }

  /** Returns the failure of the task that YARN blames, since of that it gives only the id. */
  Failure ofJob(String diagnostics) {
    for (String word : diagnostics.split("\\s")) {
      Failure blamed = byTask.get(word);
      if (blamed != null) {
        return blamed;
      }
    }
    return parse(diagnostics);
  }

  private static Failure parse(String text) {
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
