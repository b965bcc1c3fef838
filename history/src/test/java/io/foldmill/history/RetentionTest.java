package io.foldmill.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.Counts;
import io.foldmill.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  @TempDir Path state;
  private final JobConf conf = new JobConf();

  @Test
  void removesOldLogsButNoRunningJobsAndNothingForeign() throws Exception {
    Path old = age(run(0), Duration.ofDays(8));
    Path recent = age(run(0), Duration.ofDays(6));
    Path foreign = age(Files.createFile(old.resolveSibling("notes.jsonl")), Duration.ofDays(8));
    ScriptedJob running = new ScriptedJob(History.in(state));
    running.recorded();
    age(running.log, Duration.ofDays(8));

    conf.set("foldmill.history.days", "7");
    run(0);

    boolean runningKept = Files.exists(running.log);
    running.end(Outcome.SUCCEEDED);
    assertThat(runningKept).isTrue();
    assertThat(old).doesNotExist();
    assertThat(recent).exists();
    assertThat(foreign).exists();
  }

  @Test
  void staysWithinItsSizeByRemovingTheOldest() throws Exception {
    conf.set("foldmill.history.megabytes", "1");
    int logBytes = 30_000;
    Path[] logs = new Path[80];

    for (int i = 0; i < logs.length; i++) {
      logs[i] = age(run(logBytes), Duration.ofMinutes(logs.length - i));
      File[] files = logs[i].getParent().toFile().listFiles();
      assertThat(Arrays.stream(files).mapToLong(File::length).sum())
          .isLessThan((1 << 20) + logBytes);
    }

    assertThat(Arrays.copyOfRange(logs, 0, 40)).noneMatch(Files::exists);
    assertThat(Arrays.copyOfRange(logs, 55, 80)).allMatch(Files::exists);
  }

  @Test
  void aLogThatCannotBeRemovedStopsNothing() throws Exception {
    Path old = age(run(0), Duration.ofDays(9));
    Path stuck = old.resolveSibling("job_stuck_0001.jsonl");
    Files.createDirectories(stuck.resolve("not empty"));
    age(stuck, Duration.ofDays(8));

    conf.set("foldmill.history.days", "7");

    assertThat(run(0)).content().contains("\"ended\"");
    assertThat(old).doesNotExist();
  }

  private Path run(int stderrBytes) {
    ScriptedJob job = new ScriptedJob(History.in(state), "", conf);
    job.start(0);
    job.finish(0, Outcome.SUCCEEDED, Counts.NONE, null, "x".repeat(stderrBytes));
    return job.end(Outcome.SUCCEEDED).log;
  }

  private static Path age(Path file, Duration age) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }
}
