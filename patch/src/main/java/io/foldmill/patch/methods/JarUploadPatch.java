package io.foldmill.patch.methods;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import org.apache.hadoop.fs.Path;

/**
 * Stages the jar that the driver itself runs from as a link. A driver does not replace that jar,
 * and a large one takes longer to copy than a small job takes to run.
 */
@SuppressWarnings("UnusedMethod")
public final class JarUploadPatch {
  void copyJar(Path jar, Path staged, short replication) throws IOException {
    if (staged.getParent().getName().startsWith(JobSubmitterPatch.EMBEDDED_JOB)
        && File.separatorChar == '/' // Windows lets few users make links.
        && Thread.currentThread().getContextClassLoader() instanceof URLClassLoader driver) {
      File file = new File(jar.toUri().getPath()).getAbsoluteFile();
      for (URL own : driver.getURLs()) {
        if (own.toString().equals(file.toURI().toString()) && file.isFile()) {
          Files.createSymbolicLink(new File(staged.toUri().getPath()).toPath(), file.toPath());
          return;
        }
      }
    }
    hadoops$copyJar(jar, staged, replication);
  }

  private native void hadoops$copyJar(Path jar, Path staged, short replication) throws IOException;
}
