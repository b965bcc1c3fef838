package io.foldmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.BulkJob;
import io.foldmill.testkit.Launcher;
import io.foldmill.testkit.Parts;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class BoundedMemoryIT {
  private static final int MEGABYTE = 1 << 20;

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "20 million values under one key, 4, 5000000, 1, 8, 1",
    "500 reducers, 20, 200000, 1000000, 100, 500",
    "20000 files, 20000, 20, 1000, 10, 2",
    "5 GB shuffled, 10, 2500000, 1000000000, 200, 2"
  })
  void fitsASmallHeap(String name, int files, long records, long keys, int size, int reducers)
      throws Exception {
    Path in = Files.createDirectory(folder.resolve("in"));
    for (int file = 0; file < files; file++) {
      Files.writeString(in.resolve("order-" + file), records + " " + keys + " " + size);
    }

    run("-Xmx256m", reducers).succeeded();

    assertThat(total(0)).as(name).isEqualTo(files * records);
    assertThat(total(1)).as(name).isEqualTo(files * records * size);
  }

  @Test
  void aHugeRecordNeedsAHeapToMatch() throws Exception {
    Path file = Files.createDirectory(folder.resolve("in")).resolve("one-line.txt");
    Files.writeString(file, "x".repeat(64 * MEGABYTE));

    Launcher.Result refused = run("-Xmx64m", 1);
    assertThat(refused.status()).isNotZero();
    assertThat(refused.err()).contains("one-line.txt", "-Xmx").doesNotContain("4 times");

    run("-Xmx1g", 1).succeeded();
    assertThat(total(1)).isEqualTo(64 * MEGABYTE);
  }

  private Launcher.Result run(String heap, int reducers) throws Exception {
    return TestJobs.launcher(BulkJob.class, folder)
        .with("FOLDMILL_OPTS", heap)
        .run("-Dmapreduce.job.reduces=" + reducers, "in", "out");
  }

  private long total(int column) throws Exception {
    return Parts.lines(folder.resolve("out")).stream()
        .mapToLong(line -> Long.parseLong(line.split("\t")[column]))
        .sum();
  }
}
