package io.foldmill.bench.jobs;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs many word counts, and prints the median seconds of the later half. The system property
 * {@code job.class} names the {@code Job} class, so that this jar needs nothing but Hadoop.
 */
public class WarmWordCount extends WordCount {
  private static final int JOBS = 80;

  @Override
  public int run(String[] args) throws Exception {
    Method newJob =
        Class.forName(System.getProperty("job.class", Job.class.getName()))
            .getMethod("getInstance", Configuration.class);
    long[] nanos = new long[JOBS];
    for (int i = 0; i < JOBS; i++) {
      long start = System.nanoTime();
      if (!run(
          (Job) newJob.invoke(null, getConf()), new Path(args[0]), new Path(args[1], "job-" + i))) {
        return 1;
      }
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos, JOBS / 2, JOBS);
    System.out.println(nanos[JOBS * 3 / 4] / 1e9);
    return 0;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new WarmWordCount(), args));
  }
}
