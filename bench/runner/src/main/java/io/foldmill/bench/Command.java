package io.foldmill.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A process to start. */
record Command(Map<String, String> environment, List<String> words) {
  ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().putAll(environment);
    return builder;
  }

  /** Returns the line that starts the same process from a shell. */
  String toShell() {
    return Stream.concat(
            environment.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + quote(variable.getValue())),
            words.stream().map(Command::quote))
        .collect(joining(" "));
  }

  static String quote(String word) {
    return word.matches("[\\w./:=+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
