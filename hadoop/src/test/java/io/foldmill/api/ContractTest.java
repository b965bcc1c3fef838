package io.foldmill.api;

import io.foldmill.testkit.StockHadoop;
import io.foldmill.testkit.contract.FullJobContract;
import io.foldmill.testkit.contract.JobContract;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.Nested;

/** Runs one contract through both ways in, and through stock Hadoop to keep the contract honest. */
class ContractTest {
  @Nested
  class OurJob extends FullJobContract {
    @Override
    protected Job newJob(Configuration conf) throws IOException {
      return new io.foldmill.Job(conf);
    }
  }

  @Nested
  class HadoopsJob extends FullJobContract {
    @Override
    protected Job newJob(Configuration conf) throws IOException {
      return Job.getInstance(conf);
    }
  }

  @Nested
  class Stock extends JobContract {
    @Override
    protected Configuration configuration() {
      return StockHadoop.configuration();
    }

    @Override
    protected Job newJob(Configuration conf) throws IOException {
      return Job.getInstance(conf);
    }
  }
}
