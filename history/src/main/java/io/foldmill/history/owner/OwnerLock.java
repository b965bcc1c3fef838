package io.foldmill.history.owner;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * A file lock that a job's process holds for as long as it runs the job. The system drops it
 * however the process dies, and unlike a process id it is never reused.
 *
 * <p>POSIX also drops it when the process closes any descriptor of the file. So the file serves
 * nothing else, and a process never closes one that it finds locked by itself.
 */
public final class OwnerLock implements Closeable {
  /** The channels that must stay open, by file name, which is the same under any path. */
  private static final Map<Path, FileChannel> OPEN = new HashMap<>();

  private final Path file;
  private final FileChannel channel;

  private OwnerLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Creates the file and locks it. */
  public static OwnerLock take(Path file) throws IOException {
    synchronized (OPEN) {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);

      OwnerLock lock = new OwnerLock(file, channel);
      try {
        channel.lock();
      } catch (IOException e) {
        lock.close();
        throw e;
      }
      OPEN.put(file.getFileName(), channel);
      return lock;
    }
  }

  /** Says whether a living process, which may be this one, holds the lock. */
  public static boolean isHeld(Path file) throws IOException {
    synchronized (OPEN) {
      if (OPEN.containsKey(file.getFileName())) {
        return Files.exists(file);
      }
      FileChannel channel;
      try {
        channel = FileChannel.open(file, StandardOpenOption.READ);
      } catch (NoSuchFileException e) {
        return false;
      }
      try {
        return channel.tryLock(0, Long.MAX_VALUE, true) == null;
      } catch (OverlappingFileLockException e) {
        OPEN.put(file.getFileName(), channel); // Held by Foldmill in another class loader.
        return true;
      } finally {
        if (!OPEN.containsKey(file.getFileName())) {
          channel.close();
        }
      }
    }
  }

  /** Removes the file and gives up the lock. */
  @Override
  public void close() throws IOException {
    synchronized (OPEN) {
      OPEN.remove(file.getFileName());
      channel.close();
      Files.deleteIfExists(file);
    }
  }
}
