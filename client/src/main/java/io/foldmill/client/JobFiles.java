package io.foldmill.client;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.JobID;
import org.jspecify.annotations.Nullable;

/**
 * Jobs' settings as XML files, from which Hadoop's {@code Cluster.getJob} reads them. They are
 * written on demand to a private folder that holds the latest few and goes when the JVM does.
 */
public final class JobFiles {
  /** How many files exist at most. */
  static final int KEPT = 100;

  private static final Deque<Path> written = new ArrayDeque<>();
  private static @Nullable Path folder;

  private JobFiles() {}

  /** Returns where this job's file is once it has been written. */
  public static synchronized Path pathOf(JobID id) {
    // A cleaner of temporary files may have taken the folder from a process that lives long.
    if (folder == null || !Files.isDirectory(folder)) {
      folder = createFolder();
    }
    return folder.resolve(id + ".xml");
  }

  /** Returns this job's file, which then exists. */
  static synchronized Path of(JobID id, Supplier<Configuration> configuration) {
    Path file = pathOf(id);
    if (written.contains(file)) {
      return file;
    }
    try {
      Files.writeString(file, xmlOf(configuration.get()));
      written.addLast(file);
      if (written.size() > KEPT) {
        Files.deleteIfExists(written.removeFirst());
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the job file " + file, e);
    }
  }

  /** A separator is often a control character. Only XML 1.1 allows those, and no XML allows NUL. */
  private static String xmlOf(Configuration conf) throws IOException {
    StringWriter xml = new StringWriter();
    conf.writeXml(xml);
    return xml.toString()
        .replaceFirst("version=\"1.0\"", "version=\"1.1\"")
        .replace("&#0;", "&#xFFFD;");
  }

  private static Path createFolder() {
    try {
      Path created = Files.createTempDirectory("foldmill-jobs-");
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtil.fullyDelete(created.toFile())));
      return created;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot make a folder for job files", e);
    }
  }
}
