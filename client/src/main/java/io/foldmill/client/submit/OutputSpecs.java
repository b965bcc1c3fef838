package io.foldmill.client.submit;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.util.ReflectionUtils;

/** Asks a job's output format, of whichever API writes the output, whether the job may run. */
public final class OutputSpecs {
  private OutputSpecs() {}

  /** Throws the format's refusal, such as that the output folder exists. */
  public static void check(JobContext job, JobConf conf)
      throws IOException, InterruptedException, ClassNotFoundException {
    if (conf.getNumReduceTasks() == 0 ? conf.getUseNewMapper() : conf.getUseNewReducer()) {
      ReflectionUtils.newInstance(job.getOutputFormatClass(), conf).checkOutputSpecs(job);
    } else {
      conf.getOutputFormat().checkOutputSpecs(FileSystem.getLocal(conf), conf);
    }
  }
}
