package io.foldmill.client;

import io.foldmill.JobEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;

/** A job whose journal answers the questions, and whose owner takes the orders. */
final class JournalHandle implements JobHandle {
  private final Journal journal;
  private final JobControls controls;

  JournalHandle(Journal journal, JobControls controls) {
    this.journal = journal;
    this.controls = controls;
  }

  @Override
  public Configuration configuration() {
    return new Configuration(journal.configuration());
  }

  @Override
  public JobStatus status() {
    return journal.status();
  }

  @Override
  public Counters counters() {
    return journal.counts().toCounters();
  }

  @Override
  public List<TaskReport> taskReports(TaskType type) {
    return journal.taskReports(type);
  }

  @Override
  public List<TaskCompletionEvent> completionEvents(int from, int count) {
    return journal.completionEvents(from, count);
  }

  @Override
  public List<String> diagnostics(TaskAttemptID attempt) {
    return journal.diagnostics(attempt);
  }

  @Override
  public void subscribe(Consumer<? super JobEvent> listener) {
    journal.subscribe(listener);
  }

  @Override
  public CompletableFuture<JobEvent.Ended> ended() {
    return journal.ended();
  }

  @Override
  public void kill() throws IOException {
    controls.kill();
  }

  @Override
  public boolean killAttempt(TaskAttemptID attempt, boolean fail) throws IOException {
    return controls.killAttempt(attempt, fail);
  }

  @Override
  public void setPriority(int priority) throws IOException {
    controls.setPriority(priority);
  }
}
