package io.foldmill.patch.methods;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Writing {@code job.xml} is a quarter of a small job, and the embedded engine never reads it. */
@SuppressWarnings("UnusedMethod")
public final class JobSubmitterPatch {
  /** How the staging folder of a job is named, if it runs in this process. */
  static final String EMBEDDED_JOB = "job_foldmill";

  private void writeConf(Configuration conf, Path file) {
    if (!file.getParent().getName().startsWith(EMBEDDED_JOB)) {
      hadoops$writeConf(conf, file);
    }
  }

  private native void hadoops$writeConf(Configuration conf, Path file);
}
