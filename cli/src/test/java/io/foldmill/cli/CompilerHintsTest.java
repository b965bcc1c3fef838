package io.foldmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM ignores a hint for a method that has been renamed. */
class CompilerHintsTest {
  static List<String> methods() throws IOException {
    return Files.readAllLines(Path.of("../bin/compiler-hints")).stream()
        .filter(line -> !line.startsWith("#") && line.contains("/"))
        .map(line -> line.split("[ ,]")[1])
        .toList();
  }

  @ParameterizedTest
  @MethodSource("methods")
  void namesAMethodThatExists(String method) throws ClassNotFoundException {
    int dot = method.indexOf('.');

    Class<?> type = Class.forName(method.substring(0, dot).replace('/', '.'));

    assertThat(type.getDeclaredMethods())
        .extracting(Method::getName)
        .contains(method.substring(dot + 1));
  }
}
