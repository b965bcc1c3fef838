package io.foldmill.cli;

import static io.foldmill.cli.HadoopExamples.TEXT;
import static io.foldmill.cli.HadoopExamples.bytesOf;
import static io.foldmill.cli.HadoopExamples.estimate;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.Launcher;
import io.foldmill.testkit.Launcher.Result;
import io.foldmill.testkit.Parts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hadoop's unmodified example jars give under {@code foldmill jar} what they give on stock. */
@Tag("slow")
class HadoopExamplesIT {
  @TempDir Path folder;
  private Path ours;
  private Path theirs;

  @BeforeEach
  void makeWorkingFolders() throws Exception {
    ours = Files.createDirectory(folder.resolve("foldmill"));
    theirs = Files.createDirectory(folder.resolve("stock"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.2.0", "3.4.2"})
  void wordCount(String version) throws Exception {
    runOnBoth(version, "wordcount", TEXT, "out");

    assertSameOutput();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.2.0", "3.4.2"})
  void grep(String version) throws Exception {
    runOnBoth(version, "grep", TEXT, "out", "\\w*[lr]\\b");

    List<String> ranking = Parts.lines(ours.resolve("out"));
    assertThat(ranking) // The order of ties is not defined.
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Parts.lines(theirs.resolve("out")));
    assertThat(ranking.stream().map(line -> -Long.parseLong(line.split("\t")[0]))).isSorted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.2.0", "3.4.2"})
  void secondarySort(String version) throws Exception {
    Random random = new Random(1);
    List<String> pairs =
        Stream.generate(() -> random.nextInt(-50, 50) + " " + random.nextInt())
            .limit(5000)
            .toList();

    runOnBoth(version, "secondarysort", Files.write(folder.resolve("pairs"), pairs), "out");

    assertSameOutput();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.2.0", "3.4.2"})
  void teraGen(String version) throws Exception {
    runOnBoth(version, "teragen", 1000, "out");

    assertSameOutput();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.2.0", "3.4.2"})
  void pi(String version) throws Exception {
    List<Result> results = runOnBoth(version, "pi", 3, 1000);

    assertThat(estimate(results.get(0))).isEqualTo(estimate(results.get(1)));
  }

  @Test
  void teraSortPassesTeraValidate() throws Exception {
    Launcher foldmill = foldmill("3.4.2");
    foldmill.run("teragen", 20_000, "rows").succeeded();
    foldmill.run("terasort", "-Dmapreduce.job.reduces=3", "rows", "sorted").succeeded();
    foldmill.run("teravalidate", "sorted", "report").succeeded();
    stock("3.4.2").run("teravalidate", ours.resolve("rows"), "unsorted").succeeded();

    String checksum = Parts.lines(theirs.resolve("unsorted")).get(0);
    assertThat(checksum).startsWith("checksum\t");
    assertThat(Parts.in(ours.resolve("sorted"))).hasSize(3);
    assertThat(Parts.lines(ours.resolve("report"))).containsExactly(checksum);
  }

  private void assertSameOutput() throws Exception {
    assertThat(bytesOf(ours.resolve("out"))).isNotEmpty().isEqualTo(bytesOf(theirs.resolve("out")));
  }

  private List<Result> runOnBoth(String version, Object... args) throws Exception {
    try (Launcher.Running onStock = stock(version).start(args)) {
      Result actual = foldmill(version).run(args).succeeded();
      Result expected = onStock.await().succeeded();
      assertThat(actual.err()).contains("job_foldmill").doesNotContain("job_local");
      assertThat(expected.err()).doesNotContain("job_foldmill");
      return List.of(actual, expected);
    }
  }

  private Launcher foldmill(String version) {
    return Launcher.in(ours).program(Launcher.COMMAND, "jar", HadoopExamples.jar(version));
  }

  /** Without Foldmill's own jars and its patches, what the command bundles is stock Hadoop. */
  private Launcher stock(String version) {
    return Launcher.in(theirs)
        .program(
            Launcher.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-Dhadoop.tmp.dir=" + folder.resolve("tmp"),
            "-cp",
            Launcher.STOCK_HADOOP,
            "org.apache.hadoop.util.RunJar",
            HadoopExamples.jar(version));
  }
}
