package io.foldmill.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.LongWritable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A job that only looks faulty gives stock Hadoop's output both ways in, with no warning. */
@ParameterizedClass
@EnumSource(Api.class)
class LookalikesTest {
  private final Api api;
  @TempDir private Path folder;

  LookalikesTest(Api api) {
    this.api = api;
  }

  @Test
  void misdeclaredMapperThatWritesNothing() throws Exception {
    assertRuns(job("Counting", "Passing").typed());
    assertRuns(job("Counting", "NumberKeys").typed());
  }

  @Test
  void misdeclaredFilterThatNothingPasses() throws Exception {
    assertRuns(job("NeverMatching", "Passing").typed());
  }

  @Test
  void mapperThatWritesWhatTheJobDeclaresAndNotWhatItDoes() throws Exception {
    assertRuns(job("Lying", "Passing"));
  }

  @Test
  void mapOnlyJobWithUnusableClasses() throws Exception {
    SampleJob job = job("Words", "InnerSum");
    job.conf.setNumReduceTasks(0);
    job.conf.setOutputKeyClass(Integer.class);

    assertRuns(job);
  }

  @Test
  void faultyMapperWithoutInput() throws Exception {
    SampleJob job = job("InnerWords", "Sum").typed();
    Files.delete(job.in.resolve("text"));

    assertRuns(job);
  }

  @Test
  void misfitWithAnEmptyFile() throws Exception {
    SampleJob job = job("TextKeys", "Sum").typed();
    job.conf.setMapOutputValueClass(LongWritable.class);
    Files.writeString(job.in.resolve("text"), "");

    assertRuns(job);
  }

  @Test
  void mapperWhoseOwnRunNeverCallsMap() throws Exception {
    assertRuns(new SampleJob(folder, Api.MAPREDUCE, "OwnRun", "Sum").typed());
  }

  @Test
  void reducerThatNeverReadsItsMisdeclaredValues() throws Exception {
    assertRuns(job("Words", "Distinct").typed());
  }

  @Test
  void reducerThatInheritsReduceBesideAnOverload() throws Exception {
    assertRuns(job("Words", "Overloading").typed());
  }

  @Test
  void keyWithoutHashCodeAndOneReducer() throws Exception {
    SampleJob job = job("UnhashedLines", "Passing").typed();
    job.conf.setOutputKeyClass(Keys.Unhashed.class);

    assertRuns(job);
  }

  private SampleJob job(String mapper, String reducer) throws IOException {
    return new SampleJob(folder, api, mapper, reducer);
  }

  private void assertRuns(SampleJob job) throws Exception {
    List<String> expected = job.linesOnStock();
    for (Way way : Way.values()) {
      assertThat(way.warnings(job.conf)).isEmpty();
      assertThat(job.lines()).isEqualTo(expected);
      FileUtil.fullyDelete(job.out.toFile());
    }
    FileUtil.fullyDelete(folder.resolve("stock").toFile());
  }
}
