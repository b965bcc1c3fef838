package io.foldmill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigestTest {
  @TempDir Path folder;

  @Test
  void ignoresHowLinesAreSpreadOverParts() throws IOException {
    assertThat(digest("a\nb\n", "c\n")).isEqualTo(digest("a\n", "b\nc\n"));
  }

  @Test
  void tellsAnotherOrderOnlyWhenAsked() throws IOException {
    assertThat(digest("a\nb\n").agreesWith(digest("b\na\n"), false)).isTrue();
    assertThat(digest("a\nb\n").agreesWith(digest("b\na\n"), true)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a\t1\n", "a\t1\nb\t3\n", "a\t2\nb\t1\n", "a\t1\nb\t2\nb\t2\n", "a\t1\nb\t2\nc"})
  void tellsOtherLinesInAnyOrder(String wrong) throws IOException {
    assertThat(digest(wrong).agreesWith(digest("a\t1\nb\t2\n"), false)).isFalse();
  }

  private Digest digest(String... parts) throws IOException {
    Path output = Files.createTempDirectory(folder, "out");
    for (int i = 0; i < parts.length; i++) {
      Files.writeString(output.resolve("part-" + i), parts[i]);
    }
    return Digest.of(output);
  }
}
