package io.foldmill.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.Counts;
import io.foldmill.JobEvent;
import io.foldmill.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Following and controlling a job that runs, in this process or another. */
class RunningJobTest {
  @TempDir Path state;
  private History history;
  private Process owner;

  @BeforeEach
  void openHistory() {
    history = History.in(state);
  }

  @AfterEach
  void endOwner() throws InterruptedException {
    if (owner != null) {
      owner.destroyForcibly().waitFor();
    }
  }

  @Test
  void aReaderFollowsTheJobToItsEnd() throws Exception {
    ScriptedJob job = new ScriptedJob(history);
    RecordedJob recorded = job.recorded();
    List<JobEvent> heard = new CopyOnWriteArrayList<>();
    recorded.subscribe(heard::add);
    CompletableFuture<JobEvent.Ended> ended = recorded.ended();

    job.emit(new JobEvent.Progressed(1, 1, 0.25f, 0, 0, Counts.NONE, List.of()));
    ScriptedJob.await(() -> heard.size() == 2);
    assertThat(history.list()).extracting(JobStatus::getMapProgress).containsExactly(0.25f);
    assertThat(ended).isNotDone();
    job.end(Outcome.SUCCEEDED);

    assertThat(ended.get().outcome()).isEqualTo(Outcome.SUCCEEDED);
    ScriptedJob.await(() -> heard.size() == 3);
    assertThat(heard).isEqualTo(job.events);
    assertThat(history.list()).allMatch(JobStatus::isJobComplete).hasSize(1);
  }

  @Test
  void requestsReachTheJobAndItsAnswersComeBack() throws Exception {
    ScriptedJob job = new ScriptedJob(history);
    RecordedJob recorded = job.recorded();

    assertThat(recorded.killAttempt(job.map(0), true)).isTrue();
    assertThat(recorded.killAttempt(job.map(1), false)).isFalse();
    recorded.setPriority(5);
    recorded.kill();
    job.end(Outcome.KILLED);
    assertThat(recorded.killAttempt(job.map(0), false)).isFalse();

    assertThat(job.requests)
        .containsExactly("fail " + job.map(0), "kill " + job.map(1), "priority 5", "kill");
    assertThat(job.log.resolveSibling(job.id + ".requests")).doesNotExist();
  }

  @Test
  void killsAJobInAnotherProcess() throws Exception {
    RecordedJob job = startInAnotherProcess();
    assertThat(job.status().getState()).isEqualTo(JobStatus.State.RUNNING);

    job.kill();

    assertThat(job.ended().get().outcome()).isEqualTo(Outcome.KILLED);
    assertThat(owner.waitFor()).isZero();
  }

  @Test
  void aJobWhoseProcessDiesHasFailed() throws Exception {
    RecordedJob job = startInAnotherProcess();
    assertThat(history.list())
        .extracting(JobStatus::getState)
        .containsExactly(JobStatus.State.RUNNING);

    owner.destroyForcibly().waitFor();

    assertThat(job.status().getFailureInfo()).contains("process died");
    assertThat(job.completionEvents(0, 10))
        .extracting(TaskCompletionEvent::getStatus)
        .containsExactly(TaskCompletionEvent.Status.FAILED);
    assertThat(history.list())
        .extracting(JobStatus::getState)
        .containsExactly(JobStatus.State.FAILED);
  }

  private RecordedJob startInAnotherProcess() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", ScriptedJob.class.getName(), "" + state);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    owner = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    JobID id = JobID.forName(owner.inputReader(UTF_8).readLine());
    return history.open(id).orElseThrow();
  }
}
