package io.foldmill.patch.methods;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Writing {@code job.xml} is a quarter of a small job, and the embedded engine never reads it. */
@SuppressWarnings("UnusedMethod")
public final class JobSubmitterPatch {
  private void writeConf(Configuration conf, Path file) {
    if (!file.getParent().getName().startsWith("job_foldmill")) {
      hadoops$writeConf(conf, file);
    }
  }

  private native void hadoops$writeConf(Configuration conf, Path file);
}
