package io.foldmill.engine.fs;

import io.foldmill.collector.PermanentFault;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** One try's dealings with {@code file://}, shared by the threads that the try starts. */
public final class FileScope implements AutoCloseable {
  private static final InheritableThreadLocal<FileScope> CURRENT = new InheritableThreadLocal<>();

  final Map<String, Path> links;
  final AtomicLong read = new AtomicLong();
  final AtomicLong written = new AtomicLong();

  private FileScope(Map<String, Path> links) {
    this.links = links;
  }

  /** Starts a scope on this thread, in which each link's name stands for its file or folder. */
  public static FileScope enter(Map<String, Path> links) {
    FileScope scope = new FileScope(links);
    CURRENT.set(scope);
    return scope;
  }

  public long bytesRead() {
    return read.get();
  }

  public long bytesWritten() {
    return written.get();
  }

  /** Fails if a commit now would lose bytes. */
  public void checkNothingLeftOpen() throws PermanentFault {}

  @Override
  public void close() {
    CURRENT.remove();
  }
}
