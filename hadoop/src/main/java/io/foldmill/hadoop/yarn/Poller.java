package io.foldmill.hadoop.yarn;

import io.foldmill.JobEvent;
import io.foldmill.client.JobHandle;
import io.foldmill.client.Journal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;

/**
 * Fills a job's journal by asking the cluster, once somebody listens or waits: at the progress
 * interval for a listener, else at the completion interval. It does not keep the JVM alive.
 */
final class Poller {
  private final JobID id;
  private final Configuration conf;
  private final JobHandle view;
  private final EventFeed feed;
  private final CompletableFuture<JobEvent.Ended> end = new CompletableFuture<>();
  private final Semaphore newListeners = new Semaphore(0);
  private volatile boolean heard;
  private boolean started;

  Poller(JobHandle job, JobID id, Configuration conf, List<String> warnings) {
    this.id = id;
    this.conf = conf;
    Journal journal = new Journal(() -> conf);
    view = journal.handle(job);
    feed = new EventFeed(job, conf, warnings, journal::append);
  }

  void subscribe(Consumer<? super JobEvent> listener) {
    view.subscribe(listener);
    heard = true;
    newListeners.release();
    start();
  }

  /** Returns a new future, which fails if the cluster stops answering. */
  CompletableFuture<JobEvent.Ended> ended() {
    start();
    return end.copy();
  }

  private synchronized void start() {
    if (!started) {
      started = true;
      Thread thread = new Thread(this::follow, "foldmill-poll-" + id);
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void follow() {
    try {
      while (!feed.poll(heard)) {
        int millis =
            heard ? Job.getProgressPollInterval(conf) : Job.getCompletionPollInterval(conf);
        if (newListeners.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
          newListeners.drainPermits();
        }
      }
      end.complete(view.ended().join());
    } catch (IOException | InterruptedException | RuntimeException e) {
      // Hadoop's client has already retried, for as long as the settings say.
      IOException lost =
          new IOException("Lost contact with " + id + ", which may still be running: " + e, e);
      end.completeExceptionally(lost);
      feed.abandon(id, lost);
    }
  }
}
