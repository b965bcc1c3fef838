package io.foldmill.hadoop;

import io.foldmill.client.PrivateFolder;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The local folder in which Hadoop's submitter stages the jobs of one client.
 *
 * <p>The submitter gets to create it, since it refuses one that exists unless the job's user owns
 * it, and a Hadoop user need not be a user of this machine.
 */
final class Staging {
  private static final AtomicLong NEXT = new AtomicLong();

  private @Nullable File folder;

  synchronized Path folder() throws IOException {
    if (folder == null) {
      folder = PrivateFolder.get().resolve("staging-" + NEXT.incrementAndGet()).toFile();
    }
    return new Path(folder.toURI());
  }

  /** Removes the files of one job. */
  void remove(Path jobFolder) {
    FileUtil.fullyDelete(new File(jobFolder.toUri().getPath()));
    removeIfEmpty();
  }

  /** Leaves a folder that is in use, by a job or by a tool such as DistCp. */
  synchronized void removeIfEmpty() {
    if (folder != null) {
      folder.delete();
    }
  }
}
