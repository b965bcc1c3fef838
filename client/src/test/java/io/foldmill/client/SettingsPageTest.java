package io.foldmill.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  @Test
  void listsEveryKeyWithItsDefaultAndNoOther() throws IOException {
    assertThat(Files.readAllLines(Path.of("../docs/settings.md")))
        .filteredOn(line -> line.startsWith("| `foldmill."))
        .map(row -> row.split("`")[1] + "=" + row.split("`")[3])
        .containsExactlyInAnyOrderElementsOf(
            Setting.ALL.stream().map(key -> key.key() + "=" + key.defaultText()).toList());
  }
}
