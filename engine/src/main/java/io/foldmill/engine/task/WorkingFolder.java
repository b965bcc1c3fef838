package io.foldmill.engine.task;

import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsConstants;
import org.apache.hadoop.fs.Path;

/**
 * The working folder of the driver's local {@link FileSystem}. Under Hadoop's local runner, tasks
 * share that object; here they have their own, which must resolve relative paths in the same way.
 */
public final class WorkingFolder {
  private static final String KEY = "mapreduce.task.local.working.dir";

  private WorkingFolder() {}

  /** Notes the folder in a job's settings, if the driver has changed it. */
  public static void note(Configuration conf) throws IOException {
    Path folder = local(conf).getWorkingDirectory();
    if (!new File(folder.toUri().getPath()).equals(new File("").getAbsoluteFile())) {
      conf.set(KEY, folder.toString());
    }
  }

  static void enter(Configuration conf) throws IOException {
    String folder = conf.get(KEY);
    if (folder != null) {
      local(conf).setWorkingDirectory(new Path(folder));
    }
  }

  private static FileSystem local(Configuration conf) throws IOException {
    return FileSystem.get(FsConstants.LOCAL_FS_URI, conf);
  }
}
