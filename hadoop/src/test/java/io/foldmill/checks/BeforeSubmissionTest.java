package io.foldmill.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.foldmill.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileAsBinaryOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only {@link Job} does before submission: it infers classes, and reports all at once. */
class BeforeSubmissionTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(Api.class)
  void reportsEveryProblemWithTheCallThatFixesIt(Api api) throws Exception {
    SampleJob job = new SampleJob(folder, api, "Words", "InnerSum");
    job.conf.setMapOutputKeyClass(LongWritable.class);
    job.conf.setMapOutputValueClass(IntWritable.class);
    FileInputFormat.setInputPaths(job.conf, folder.resolve("nowhere").toString());
    Files.createDirectory(job.out);

    assertThat(Way.OURS.refusal(job.conf))
        .contains("already exists", "setOutputPath")
        .contains("nowhere", "setInputPath")
        .contains("InnerSum", "static")
        .contains("setMapOutputKeyClass(Text.class)");
  }

  @ParameterizedTest
  @EnumSource(Api.class)
  void infersEachSideFromItsOwnStep(Api api) throws Exception {
    SampleJob sample = new SampleJob(folder, api, "Words", "Average");
    Job job = new Job(sample.conf);

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(sample.lines()).startsWith("be\t1.0");
    assertThat(job.getMapOutputKeyClass()).isEqualTo(Text.class);
    assertThat(job.getMapOutputValueClass()).isEqualTo(IntWritable.class);
    assertThat(job.getOutputValueClass()).isEqualTo(DoubleWritable.class);
  }

  @Test
  void hadoopsJobInfersNothing() throws Exception {
    SampleJob job = new SampleJob(folder, Api.MAPREDUCE, "Words", "Sum");

    assertThat(Way.HADOOPS.failure(job.conf)).contains("setMapOutputKeyClass");
  }

  @Test
  void classesPassThroughIdentitiesIntoASequenceFile() throws Exception {
    Job job = new Job(new SampleJob(folder, Api.MAPREDUCE, "Words", "Passing").conf);
    job.setMapperClass(Mapper.class);
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setOutputFormatClass(SequenceFileOutputFormat.class);

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(job.getOutputKeyClass()).isEqualTo(Text.class);
  }

  @Test
  void leavesTheOutputClassesToAFormatWithItsOwnUseForThem() throws Exception {
    Job job = new Job(new SampleJob(folder, Api.MAPREDUCE, "Counting", "Passing").conf);
    job.setOutputFormatClass(SequenceFileAsBinaryOutputFormat.class);

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(job.getOutputKeyClass()).isEqualTo(LongWritable.class);
  }

  @Test
  void aMendedJobIsInferredAfresh() throws Exception {
    SampleJob sample = new SampleJob(folder, Api.MAPREDUCE, "UnmakableLines", "Passing");
    Job job = new Job(sample.conf);
    assertThatIOException().isThrownBy(job::submit).withMessageContaining("constructor");

    job.setMapperClass(NewSamples.Words.class);

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(sample.lines()).hasSize(6);
  }

  @Test
  void warnsOfAReduceThatTakesAnIterator() throws Exception {
    SampleJob job = new SampleJob(folder, Api.MAPREDUCE, "Words", "TakesIterator");

    assertThat(Way.OURS.warnings(job.conf)).singleElement().asString().contains("TakesIterator");
  }
}
