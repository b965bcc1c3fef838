package io.foldmill.differential;

import static org.apache.hadoop.mapreduce.TaskCounter.MAP_INPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.MAP_OUTPUT_BYTES;
import static org.apache.hadoop.mapreduce.TaskCounter.MAP_OUTPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.REDUCE_INPUT_GROUPS;
import static org.apache.hadoop.mapreduce.TaskCounter.REDUCE_INPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.REDUCE_OUTPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.SPLIT_RAW_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.shuffle.MemoryBudget;
import io.foldmill.testkit.OutputFiles;
import io.foldmill.testkit.StockHadoop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random jobs give stock Hadoop's files and counters. {@code -Drandom.jobs=N} runs more. */
class RandomJobsTest {
  @TempDir Path folder;

  static Stream<RandomJob> jobs() {
    return IntStream.range(0, Integer.getInteger("random.jobs", 2 * KeyType.values().length))
        .mapToObj(RandomJob::of);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void givesStocksOutputAndCounters(RandomJob job) throws Exception {
    Path input = Files.createDirectory(folder.resolve("in"));
    job.writeInput(input);

    Counters expected = job.run(StockHadoop.configuration(), input, folder.resolve("stock"));
    Counters actual = runOnFoldmill(job, input);

    assertThat(OutputFiles.read(folder.resolve("foldmill")))
        .as("%s", job)
        .isEqualTo(OutputFiles.read(folder.resolve("stock")));
    assertThat(exact(actual, job)).as("%s", job).isEqualTo(exact(expected, job));
  }

  private Counters runOnFoldmill(RandomJob job, Path input) throws Exception {
    Configuration conf = new Configuration();
    conf.set("mapreduce.framework.name", "foldmill");
    MemoryBudget budget = MemoryBudget.ofHeap();
    // Holding all of the process's budget forces the job to spill and merge.
    try (MemoryBudget.Lease hog = budget.newLease()) {
      hog.resize(job.shortOfMemory() ? budget.limit() : 0);
      return job.run(conf, input, folder.resolve("foldmill"));
    }
  }

  /** Returns the counters that do not depend on how often the combiner ran. */
  private static Map<String, Long> exact(Counters counters, RandomJob job) {
    Set<TaskCounter> exact =
        EnumSet.of(
            MAP_INPUT_RECORDS,
            MAP_OUTPUT_RECORDS,
            MAP_OUTPUT_BYTES,
            SPLIT_RAW_BYTES,
            REDUCE_INPUT_GROUPS,
            REDUCE_OUTPUT_RECORDS);
    if (!job.combined()) {
      exact.add(REDUCE_INPUT_RECORDS);
    }
    Map<String, Long> values = new TreeMap<>();
    exact.forEach(name -> values.put(name.name(), counters.findCounter(name).getValue()));
    counters
        .getGroup(Tasks.COUNTERS)
        .forEach(counter -> values.put(counter.getName(), counter.getValue()));
    return values;
  }
}
