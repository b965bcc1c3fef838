package io.foldmill.client.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.security.Credentials;

/**
 * Makes a job's private copy of its settings.
 *
 * <p>Hadoop's tasks read the default and site files and then {@code job.xml}, in which an empty
 * value counts for nothing and a key that is final in those files cannot be changed. The copy says
 * the same without the XML, and reads those files again only if it could make a difference.
 */
final class Snapshot {
  private Snapshot() {}

  static JobConf of(Configuration live, Credentials credentials) {
    JobConf copy = new JobConf(live);
    copy.setCredentials(new Credentials(credentials));
    copy.setClassLoader(taskLoader(live));
    boolean tidied = tidyEntries(copy);
    boolean lacksDefaults = copy.getRaw(MRConfig.LOCAL_DIR) == null;
    if (tidied || lacksDefaults || overridesFinalKey(copy)) {
      restoreDefaults(copy);
    }
    return copy;
  }

  /**
   * Returns the class loader for the tasks. Hadoop's take the submitting thread's, so it is that
   * one, unless the configuration's own extends it.
   */
  static ClassLoader taskLoader(Configuration conf) {
    ClassLoader threads = Thread.currentThread().getContextClassLoader();
    ClassLoader loader = conf.getClassLoader();
    while (loader != null && loader != threads) {
      loader = loader.getParent();
    }
    return loader == threads ? conf.getClassLoader() : threads;
  }

  /** Settles old names and drops empty values. Says whether a default could now matter. */
  private static boolean tidyEntries(JobConf conf) {
    List<String> empty = new ArrayList<>();
    boolean defaultsMatter = false;
    for (Map.Entry<String, String> entry : conf) {
      if (Configuration.isDeprecated(entry.getKey())) {
        conf.getRaw(entry.getKey()); // Passes a value on that was set before Hadoop knew the name.
        defaultsMatter = true; // Its new name may be final.
      }
      if (entry.getValue().isEmpty()) {
        empty.add(entry.getKey());
      }
    }
    for (String key : empty) {
      conf.unset(key);
      // Hadoop's submitter leaves these two empty in every job.
      defaultsMatter |= !key.endsWith(".sharedcache.uploadpolicies");
    }
    return defaultsMatter;
  }

  private static boolean overridesFinalKey(JobConf conf) {
    for (String key : conf.getFinalParameters()) {
      String[] sources = conf.getPropertySources(key);
      if (sources != null && !sources[sources.length - 1].endsWith(".xml")) {
        return true;
      }
    }
    return false;
  }

  private static void restoreDefaults(JobConf conf) {
    JobConf defaults = new JobConf();
    Set<String> locked = defaults.getFinalParameters();
    for (Map.Entry<String, String> entry : defaults) {
      String key = entry.getKey();
      if (locked.contains(key) || conf.getRaw(key) == null) {
        String[] sources = defaults.getPropertySources(key);
        conf.set(key, entry.getValue(), sources == null ? null : sources[sources.length - 1]);
      }
    }
  }
}
