package io.foldmill.client;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;

/**
 * Runs the jobs of {@code io.foldmill.Job} on a cluster. Unlike a {@link JobService} it takes a job
 * as it was defined, and has Hadoop's own submitter check the output, compute the splits and stage
 * the files. Implementations are found by {@link java.util.ServiceLoader} and are thread-safe.
 * Calls come as the job's user.
 */
public interface ClusterService {
  /** Says whether this service runs the jobs of this {@code mapreduce.framework.name}. */
  boolean serves(String framework);

  /**
   * Starts a job, gives it its id and returns at once. If this throws, nothing has started.
   *
   * @param job its settings, credentials and reservation; its API is chosen and its checks passed
   * @param cluster the settings that say where the cluster is; usually the job's own
   * @param warnings what the checks found suspect
   */
  JobHandle submit(Job job, Configuration cluster, List<String> warnings)
      throws IOException, InterruptedException, ClassNotFoundException;

  /** Finds a job on the cluster that these settings name. */
  Optional<JobHandle> find(JobID id, Configuration cluster)
      throws IOException, InterruptedException;
}
