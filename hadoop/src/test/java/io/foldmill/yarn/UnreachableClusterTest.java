package io.foldmill.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.foldmill.Job;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Without Foldmill's check, each of these would wait a quarter of an hour. */
@Timeout(120)
class UnreachableClusterTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** Holds a port that nobody listens on, and that nobody else can take. */
  private final Socket closed = new Socket();

  private final Configuration conf = new Configuration();
  private String address;

  @BeforeEach
  void pointAtAClosedPort() throws IOException {
    closed.bind(new InetSocketAddress(LOOPBACK, 0));
    address = "localhost:" + closed.getLocalPort();
    conf.set("mapreduce.framework.name", "yarn");
    conf.set("yarn.resourcemanager.address", address);
  }

  @AfterEach
  void freeThePort() throws IOException {
    closed.close();
  }

  @Test
  void submissionNamesTheAddressAndTheSetting() throws IOException {
    Job job = Job.getInstance(conf);

    assertThatIOException()
        .isThrownBy(job::submit)
        .withMessageContainingAll("resource manager", address, "yarn.resourcemanager.address");
    assertThat(job.getJobID()).isNull();
    assertThat(job.getConfiguration().get("mapreduce.framework.name")).isEqualTo("yarn");
  }

  @Test
  @Tag("slow")
  void namesEveryResourceManagerOfAPair() throws IOException {
    conf.setBoolean("yarn.resourcemanager.ha.enabled", true);
    conf.set("yarn.resourcemanager.ha.rm-ids", "east,west");
    conf.set("yarn.resourcemanager.address.east", address);
    conf.set("yarn.resourcemanager.address.west", address);

    assertThatIOException()
        .isThrownBy(new Cluster(conf)::getAllJobStatuses)
        .withMessageContainingAll(
            "yarn.resourcemanager.address.east", "yarn.resourcemanager.address.west");
  }

  @Test
  @Tag("slow")
  void namesTheNameNodeIfOnlyThatIsDown() throws IOException {
    try (ServerSocket resourceManager = new ServerSocket(0, 1, LOOPBACK)) {
      conf.set("yarn.resourcemanager.address", "localhost:" + resourceManager.getLocalPort());
      conf.set("fs.defaultFS", "hdfs://" + address);

      assertThatIOException()
          .isThrownBy(org.apache.hadoop.mapreduce.Job.getInstance(conf)::submit)
          .withMessageContainingAll("name node", address, "fs.defaultFS");
    }
  }

  @Test
  void leavesConfiguredRetriesToHadoop() throws IOException {
    conf.setInt("yarn.resourcemanager.connect.max-wait.ms", 1);
    conf.setInt("ipc.client.connect.max.retries", 0);

    assertThatIOException()
        .isThrownBy(new Cluster(conf)::getAllJobStatuses)
        .withMessageContaining("failed on connection exception");
  }
}
