package io.foldmill.bench.jobs;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ToolRunner;

/** Runs ten word counts in a row, each into a folder of its own. */
public class TenWordCounts extends WordCount {
  @Override
  public int run(String[] args) throws Exception {
    for (int i = 0; i < 10; i++) {
      if (!run(Job.getInstance(getConf()), new Path(args[0]), new Path(args[1], "job-" + i))) {
        return 1;
      }
    }
    return 0;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new TenWordCounts(), args));
  }
}
