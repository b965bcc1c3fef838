package io.foldmill.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What follows {@code hadoop jar}.
 *
 * @param arguments in which {@code {in}} and {@code {out}} stand for the folders
 * @param libraries classpath entries that the program needs besides Hadoop
 */
record Program(Path jar, List<String> arguments, List<String> libraries) {
  /** Returns a program of the jobs jar, with settings of the form {@code key=value}. */
  static Program job(String className, String... settings) {
    List<String> arguments = new ArrayList<>(List.of("io.foldmill.bench.jobs." + className));
    Stream.of(settings).forEach(setting -> arguments.add("-D" + setting));
    arguments.addAll(List.of("{in}", "{out}"));
    return new Program(Home.JOBS_JAR, arguments, List.of());
  }

  /** Returns a program that others wrote. */
  static Program of(String jar, String... arguments) {
    return new Program(Home.library(jar), List.of(arguments), List.of());
  }

  Program using(String library) {
    return new Program(jar, arguments, List.of(Home.library(library) + "/*"));
  }

  List<String> words(Path input, Path output) {
    return Stream.concat(
            Stream.of(jar.toString()),
            arguments.stream()
                .map(
                    word ->
                        word.replace("{in}", input.toString()).replace("{out}", output.toString())))
        .toList();
  }
}
