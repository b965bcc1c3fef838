package io.foldmill.engine.task;

import io.foldmill.engine.streaming.ScriptHost;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** A try's own settings. They are all that a streaming script's adapter gets, so they lead back. */
final class TaskConf extends JobConf implements ScriptHost.Source {
  private final ScriptHost scripts;

  TaskConf(TaskRuntime job, TaskAttemptID attempt, ScriptHost scripts) {
    super(job.conf);
    this.scripts = scripts;
    identify(this, attempt);
    set(MRConfig.LOCAL_DIR, job.scratch.resolve(attempt.toString()).toString());
    if (attempt.getTaskType() == TaskType.REDUCE) { // As under Hadoop's local runner.
      set(MRConfig.MASTER_ADDRESS, MRConfig.LOCAL_FRAMEWORK_NAME);
    }
  }

  /** Sets the keys from which Hadoop's classes learn which try they serve. */
  static void identify(JobConf conf, TaskAttemptID attempt) {
    conf.set(MRJobConfig.TASK_ID, attempt.getTaskID().toString());
    conf.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
    conf.setBoolean(MRJobConfig.TASK_ISMAP, attempt.getTaskType() == TaskType.MAP);
    conf.setInt(MRJobConfig.TASK_PARTITION, attempt.getTaskID().getId());
    conf.setBoolean(MRJobConfig.SKIP_RECORDS, false);
  }

  @Override
  public ScriptHost scriptHost() {
    return scripts;
  }
}
