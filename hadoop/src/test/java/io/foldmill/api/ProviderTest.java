package io.foldmill.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.Parts;
import io.foldmill.testkit.contract.JobFixture;
import io.foldmill.testkit.contract.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Hadoop's own {@code Job}, {@code JobClient} and {@code Cluster} get from the provider. */
class ProviderTest extends JobFixture {
  @Override
  protected Job newJob(Configuration conf) throws IOException {
    return Job.getInstance(conf);
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "foldmill"})
  void runsTheJobAndLeavesNothingStaged(String framework) throws Exception {
    Job job = wordCount(Steps.Words.class);
    job.getConfiguration().set(MRConfig.FRAMEWORK_NAME, framework);

    assertThat(job.waitForCompletion(false)).isTrue();

    assertThat(job.getJobID().toString()).startsWith("job_foldmill");
    await(() -> !files().exists(job.getCluster().getStagingAreaDir()));
  }

  @Test
  void shortensOnlyThePollIntervalsThatTheUserLeftAlone() throws Exception {
    Configuration conf = new Configuration();
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 5000);

    new Cluster(conf).close();

    assertThat(Job.getCompletionPollInterval(conf)).isEqualTo(5000);
    assertThat(Job.getProgressPollInterval(conf)).isEqualTo(1);
  }

  @Test
  void aJobClientFindsItsJobAndSplitsAsHadoopsRunnerDoes() throws Exception {
    write("in/text", "a\nb\nc\nd\n");
    JobConf conf = new JobConf();
    conf.setNumReduceTasks(0);
    FileInputFormat.setInputPaths(conf, path("in"));
    FileOutputFormat.setOutputPath(conf, path("out"));

    RunningJob job = JobClient.runJob(conf);

    assertThat(Parts.in(java.nio.file.Path.of(path("out").toUri()))).hasSize(1);
    JobClient client = new JobClient(new JobConf());
    assertThat(client.getJob(job.getID()).isSuccessful()).isTrue();
    assertThat(client.getMapTaskReports(job.getID())).hasSize(1);
    assertThat(client.getAllJobs()).anyMatch(status -> status.getJobID().equals(job.getID()));
  }

  @Test
  void theJobFileIsPrivate() throws Exception {
    Job job = wordCount(Steps.Words.class);
    job.waitForCompletion(false);

    java.nio.file.Path file = java.nio.file.Path.of(job.getJobFile());

    assertThat(file).content().contains(MRJobConfig.JOB_NAME);
    assertThat(Files.getPosixFilePermissions(file.getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void theClusterIsOneTrackerWithOneQueue() throws Exception {
    Job job = gated(Job.getInstance());
    job.submit();
    awaitAtGate(job, 0);
    Configuration conf = new Configuration();
    conf.setInt("foldmill.threads", 3);
    Cluster cluster = new Cluster(conf);

    await(() -> cluster.getClusterStatus().getRunningMaps() > 0);
    ClusterMetrics metrics = cluster.getClusterStatus();
    assertThat(metrics.getMapSlotCapacity()).isEqualTo(3);
    assertThat(metrics.getTaskTrackerCount()).isEqualTo(1);
    assertThat(cluster.getActiveTaskTrackers()).hasSize(1);
    assertThat(cluster.getQueues()).extracting(QueueInfo::getQueueName).containsExactly("default");
    assertThat(cluster.getQueue("default").getJobStatuses())
        .anyMatch(status -> status.getJobID().compareTo(job.getJobID()) == 0);
    assertThat(cluster.getQueue("other")).isNull();
    assertThat(cluster.getFileSystem().getScheme()).isEqualTo("file");
    openGate();
    assertThat(job.waitForCompletion(false)).isTrue();
  }
}
