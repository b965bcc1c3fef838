package io.foldmill.hadoop.yarn;

import io.foldmill.client.Origin;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Finds out in seconds that a cluster cannot be reached, which takes Hadoop a quarter of an hour.
 *
 * <p>Shortening Hadoop's retries instead would also shorten them for the running job, which then
 * would not outlast a restart of the resource manager.
 */
final class Reachability {
  /** Long enough for a standby to take over. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private static final int CONNECT_MILLIS = 4000;
  private static final int PAUSE_MILLIS = 500;

  /** Whoever sets one of these has chosen how long to wait. */
  private static final List<String> RETRY_SETTINGS =
      List.of(
          YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
          YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS,
          YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS,
          CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY,
          HdfsClientConfigKeys.Retry.POLICY_ENABLED_KEY);

  private record Endpoint(String setting, InetSocketAddress address) {}

  private Reachability() {}

  /** Throws unless a resource manager and the name node accept a connection. */
  static void check(Configuration given) throws IOException {
    YarnConfiguration conf = new YarnConfiguration(given);
    if (RETRY_SETTINGS.stream().anyMatch(key -> Origin.of(conf, key).isChosen())) {
      return;
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    await("YARN's resource manager", resourceManagers(conf), conf, deadline);
    URI files = FileSystem.getDefaultUri(conf);
    if ("hdfs".equals(files.getScheme()) && files.getPort() > 0) { // No port: a name service.
      Endpoint nameNode =
          new Endpoint(
              FileSystem.FS_DEFAULT_NAME_KEY, NetUtils.createSocketAddr(files.getAuthority()));
      await("HDFS's name node", List.of(nameNode), conf, deadline);
    }
  }

  private static List<Endpoint> resourceManagers(YarnConfiguration conf) {
    if (!HAUtil.isHAEnabled(conf)) {
      return List.of(resourceManager(YarnConfiguration.RM_ADDRESS, conf));
    }
    return HAUtil.getRMHAIds(conf).stream()
        .map(
            id -> {
              YarnConfiguration member = new YarnConfiguration(conf);
              member.set(YarnConfiguration.RM_HA_ID, id);
              return resourceManager(HAUtil.addSuffix(YarnConfiguration.RM_ADDRESS, id), member);
            })
        .toList();
  }

  private static Endpoint resourceManager(String setting, YarnConfiguration conf) {
    return new Endpoint(
        setting,
        conf.getSocketAddr(
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_PORT));
  }

  private static void await(
      String daemon, List<Endpoint> endpoints, Configuration conf, long deadline)
      throws IOException {
    while (true) {
      StringJoiner refusals = new StringJoiner(", or at ");
      for (Endpoint endpoint : endpoints) {
        InetSocketAddress address = endpoint.address();
        try (Socket socket = NetUtils.getDefaultSocketFactory(conf).createSocket()) {
          socket.connect(address, CONNECT_MILLIS);
          return;
        } catch (IOException e) {
          String why = address.isUnresolved() ? "unknown host" : e.getMessage();
          refusals.add(
              "%s:%d (%s: %s)"
                  .formatted(address.getHostString(), address.getPort(), endpoint.setting(), why));
        }
      }
      if (System.nanoTime() - deadline > 0) {
        throw new IOException(
            ("Cannot reach %s at %s.\n  Check that setting and HADOOP_CONF_DIR, or set %s to keep"
                    + " trying.")
                .formatted(daemon, refusals, RETRY_SETTINGS.get(0)));
      }
      pause();
    }
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while connecting to the cluster");
    }
  }
}
