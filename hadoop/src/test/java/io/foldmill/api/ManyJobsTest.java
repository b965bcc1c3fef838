package io.foldmill.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.foldmill.testkit.contract.JobFixture;
import io.foldmill.testkit.contract.Steps;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A server can run job after job: none leaves anything behind in the JVM. */
@Tag("slow")
class ManyJobsTest extends JobFixture {
  private static final int JOBS = 5_000;

  /** Enough to fill every bounded cache. */
  private static final int WARM_UP = 1_000;

  private record Usage(long heap, int threads, long descriptors) {
    static Usage now() {
      // Hadoop's weak maps, of configurations and of class loaders, drop dead entries when touched.
      for (int round = 0; round < 4; round++) {
        System.gc();
        new Configuration(false).getClassByNameOrNull(Usage.class.getName());
      }
      return new Usage(
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
          ManagementFactory.getThreadMXBean().getThreadCount(),
          ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getOpenFileDescriptorCount());
    }
  }

  private final Configuration shared = new Configuration();

  @Override
  protected Configuration configuration() {
    return shared;
  }

  @Override
  protected Job newJob(Configuration conf) throws IOException {
    return new io.foldmill.Job(conf);
  }

  @Test
  @Timeout(900)
  void heapThreadsAndDescriptorsStayFlat() throws Exception {
    run(0, WARM_UP);
    Usage before = Usage.now();

    run(WARM_UP, JOBS);

    Usage after = Usage.now();
    System.out.println(before + " -> " + after);
    assertThat(after.heap()).isLessThan(before.heap() + 1024L * (JOBS - WARM_UP));
    assertThat(after.threads()).isLessThan(before.threads() + 10);
    assertThat(after.descriptors()).isLessThan(before.descriptors() + 10);
  }

  /** Mixes both classes of job, both ways to wait, and jobs that fail. */
  private void run(int from, int to) throws Exception {
    for (int number = from; number < to; number++) {
      boolean fails = number % 97 == 0;
      Job job = number % 5 == 0 ? Job.getInstance(shared) : newJob(shared);
      define(job, fails ? Steps.Throwing.class : Steps.Words.class);
      assertThat(job.waitForCompletion(number % 7 == 0)).isEqualTo(!fails);
      files().delete(path("out"), true);
    }
  }
}
