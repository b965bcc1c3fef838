package io.foldmill.hadoop;

import io.foldmill.client.JobService;
import io.foldmill.client.submit.Services;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;

/** Claims the frameworks {@code local} and {@code foldmill} for the embedded engine. */
public final class FoldmillProvider extends ClientProtocolProvider {
  /** Never throws, because Hadoop would then run the job on its own runner and say nothing. */
  @Override
  public @Nullable ClientProtocol create(Configuration conf) {
    Optional<JobService> service = Services.embedded(conf);
    if (service.isEmpty()) {
      return null;
    }
    service.get().prepare(conf);
    conf.setInt(MRJobConfig.NUM_MAPS, 1); // Sizes the mapred API's splits as Hadoop's runner does.
    shorten(conf, Job.COMPLETION_POLL_INTERVAL_KEY);
    shorten(conf, Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY);
    return new EmbeddedProtocol(service.get(), conf);
  }

  /** Declines: the embedded engine has no address. */
  @Override
  public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return null;
  }

  @Override
  public void close(ClientProtocol protocol) {
    if (protocol instanceof EmbeddedProtocol embedded) {
      embedded.close();
    }
  }

  /** Has Hadoop's client hardly sleep, unless the user chose how long. It waits in our calls. */
  private static void shorten(Configuration conf, String interval) {
    String[] sources = conf.getPropertySources(interval);
    if (sources == null || Arrays.asList(sources).equals(List.of("mapred-default.xml"))) {
      conf.set(interval, "1", "Foldmill");
    }
  }
}
