package io.foldmill.engine.cache;

import io.foldmill.engine.scratch.Scratch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Cache links in the driver's own folder, for tasks that must run in its JVM and yet open them
 * through {@code java.io}. Jobs that need one name take turns, in any process.
 */
public final class DriverLinks implements Closeable {
  private final Map<String, Path> wanted;
  private final Consumer<String> warn;
  private final List<Path> made = new ArrayList<>();

  public DriverLinks(Map<String, Path> links, Consumer<String> warn) {
    this.wanted =
        new TreeMap<>(links); // One order for all jobs, so that no two wait for each other.
    this.warn = warn;
  }

  /** Makes the links that are missing. Returns false if one has to wait for another job's. */
  public boolean tryCreate() {
    for (var links = wanted.entrySet().iterator(); links.hasNext(); links.remove()) {
      Map.Entry<String, Path> link = links.next();
      try {
        if (!tryCreate(Path.of(link.getKey()), link.getValue())) {
          return false;
        }
      } catch (IOException e) { // Hadoop goes on too: the tasks may never open it by that name.
        warn.accept(
            "Cannot link the cache file '" + link.getKey() + "' in the working folder: " + e);
      }
    }
    return true;
  }

  private boolean tryCreate(Path name, Path target) throws IOException {
    try {
      made.add(Files.createSymbolicLink(name, target));
      return true;
    } catch (FileAlreadyExistsException taken) {
      return giveWay(name, target);
    }
  }

  private boolean giveWay(Path name, Path target) throws IOException {
    try {
      Optional<Path> owner =
          Files.isSymbolicLink(name)
              ? Scratch.around(Files.readSymbolicLink(name))
              : Optional.empty();
      if (owner.isPresent()) {
        Scratch.clearIfDead(owner.get());
        if (!Files.exists(name)) { // Its job died.
          Files.delete(name);
        }
        return false;
      }
      if (Files.isRegularFile(target) && Files.mismatch(name, target) >= 0) {
        warn.accept(
            "Tasks will read the working folder's '"
                + name
                + "', not the cache file of that name.");
      }
      return true;
    } catch (NoSuchFileException gone) {
      return Files.isSymbolicLink(name); // The user's own, and broken; or else free by now.
    }
  }

  @Override
  public void close() throws IOException {
    for (Path link : made) {
      if (Files.isSymbolicLink(link)) {
        Files.delete(link);
      }
    }
  }
}
