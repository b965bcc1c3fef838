package io.foldmill.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.JobEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;

/** The ways in. Hadoop's is its {@code JobClient} for a job of the {@code mapred} API. */
enum Way {
  OURS,
  HADOOPS;

  Job submit(JobConf conf) throws Exception {
    if (this == HADOOPS && conf.get("mapred.mapper.class") != null) {
      JobClient client = new JobClient(conf);
      org.apache.hadoop.mapred.JobID id = client.submitJob(conf).getID();
      return client.getClusterHandle().getJob(id);
    }
    Job job = this == OURS ? new io.foldmill.Job(conf) : Job.getInstance(conf);
    job.submit();
    return job;
  }

  /** Returns why the job was not submitted. */
  String refusal(JobConf conf) throws Exception {
    try {
      submit(conf).waitForCompletion(false);
    } catch (IOException e) {
      return e.getMessage();
    }
    throw new AssertionError("The job was accepted");
  }

  /** Returns why a faulty job fails: ours refuses it, and Hadoop's accepts it first. */
  String complaint(JobConf conf) throws Exception {
    return this == OURS ? refusal(conf) : failure(conf);
  }

  /** Returns why a job that was accepted failed. */
  String failure(JobConf conf) throws Exception {
    Job job = submit(conf);
    assertThat(job.waitForCompletion(false)).isFalse();
    return job.getStatus().getFailureInfo();
  }

  /** Returns the warnings of a job that succeeds. */
  List<String> warnings(JobConf conf) throws Exception {
    io.foldmill.Job job = io.foldmill.Job.getInstance(submit(conf).getStatus(), conf);
    List<String> warnings = new CopyOnWriteArrayList<>();
    CompletableFuture<JobEvent.Ended> end = new CompletableFuture<>();
    job.addListener(
        event -> {
          if (event instanceof JobEvent.Warned warned) {
            warnings.add(warned.message());
          } else if (event instanceof JobEvent.Ended ended) {
            end.complete(ended);
          }
        });
    assertThat(end.get().failure()).isNull();
    assertThat(job.isSuccessful()).isTrue();
    return warnings;
  }
}
