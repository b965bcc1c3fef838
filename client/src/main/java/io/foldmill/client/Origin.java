package io.foldmill.client;

import org.apache.hadoop.conf.Configuration;

/**
 * Where the value of one of Hadoop's keys came from.
 *
 * @param source a file's name or a note such as "programmatically"; empty if the key is not set
 */
public record Origin(String source) {
  public static Origin of(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    // Any source but the first is a job.xml that the value passed through.
    return new Origin(sources == null || sources.length == 0 ? "" : sources[0]);
  }

  /** Tells whether the value is from one of Hadoop's files of defaults. */
  public boolean isDefault() {
    return source.endsWith("-default.xml");
  }

  /** Tells whether a site file, an option or the program set the value. */
  public boolean isChosen() {
    return !source.isEmpty() && !isDefault();
  }
}
