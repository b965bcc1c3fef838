package io.foldmill.client;

import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * Where the value of one of Hadoop's keys came from.
 *
 * @param source a file's name or a note such as "programmatically"; empty if the key is not set
 */
public record Origin(String source) {
  private static final Set<String> HADOOPS =
      Set.of(
          "core-default.xml",
          "hdfs-default.xml",
          "hdfs-rbf-default.xml",
          "mapred-default.xml",
          "yarn-default.xml");

  public static Origin of(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    // Any source but the first is a job.xml that the value passed through.
    return new Origin(sources == null || sources.length == 0 ? "" : sources[0]);
  }

  /** Tells whether the value is from a file of defaults, Hadoop's or an application's. */
  public boolean isDefault() {
    return source.endsWith("-default.xml");
  }

  public boolean isHadoops() {
    return HADOOPS.contains(source);
  }

  /** Tells whether anyone but Hadoop set the value. */
  public boolean isChosen() {
    return !source.isEmpty() && !isHadoops();
  }
}
