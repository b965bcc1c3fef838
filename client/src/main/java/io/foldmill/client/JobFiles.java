package io.foldmill.client;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobID;

/**
 * Jobs' settings as XML files, from which Hadoop's {@code Cluster.getJob} reads them. They are
 * written on demand to the {@link PrivateFolder}, which holds the latest few.
 */
public final class JobFiles {
  /** How many files exist at most. */
  public static final int KEPT = 100;

  private static final Deque<Path> written = new ArrayDeque<>();

  private JobFiles() {}

  /** Returns where this job's file is once it has been written. */
  public static Path pathOf(JobID id) {
    try {
      return PrivateFolder.get().resolve(id + ".xml");
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot make a folder for the job file of " + id, e);
    }
  }

  /** Returns this job's file, which then exists. */
  static synchronized Path of(JobID id, Supplier<Configuration> configuration) {
    Path file = pathOf(id);
    if (written.contains(file)) {
      return file;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      configuration.get().writeXml(out);
      written.addLast(file);
      if (written.size() > KEPT) {
        Files.deleteIfExists(written.removeFirst());
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the job file " + file, e);
    }
  }
}
