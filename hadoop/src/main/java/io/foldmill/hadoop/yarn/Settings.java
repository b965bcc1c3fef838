package io.foldmill.hadoop.yarn;

import org.apache.hadoop.conf.Configuration;

/** Tells a user's settings from Hadoop's defaults. */
final class Settings {
  private Settings() {}

  /** Says whether a site file, an option or the program has set this key. */
  static boolean isChosen(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && !sources[sources.length - 1].endsWith("-default.xml");
  }
}
