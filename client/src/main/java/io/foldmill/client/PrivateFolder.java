package io.foldmill.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/** The folder for the files that Hadoop's client insists on. It goes when the JVM does. */
public final class PrivateFolder {
  private static @Nullable Path folder;

  private PrivateFolder() {}

  /** Returns the folder, which only its owner can enter, and creates it if need be. */
  public static synchronized Path get() throws IOException {
    // Cleaners of temporary files may have taken it from a process that lives long.
    if (folder == null || !Files.isDirectory(folder)) {
      Path created = Files.createTempDirectory("foldmill-client-");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtil.fullyDelete(created.toFile())));
      folder = created;
    }
    return folder;
  }
}
