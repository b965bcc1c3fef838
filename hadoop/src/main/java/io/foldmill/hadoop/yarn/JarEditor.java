package io.foldmill.hadoop.yarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Changes a jar in place, or creates it. Entries that it leaves alone are not compressed again. */
final class JarEditor implements Closeable {
  private final FileSystem zip;

  JarEditor(Path jar) throws IOException {
    zip = FileSystems.newFileSystem(jar, Map.of("create", true));
  }

  /** Copies the classes in and below a package from a jar or a folder, over any of their names. */
  void addClasses(Path origin, String packageName) throws IOException {
    if (Files.isDirectory(origin)) {
      copyClasses(origin, packageName);
      return;
    }
    try (FileSystem jar = FileSystems.newFileSystem(origin)) {
      copyClasses(jar.getPath("/"), packageName);
    }
  }

  /** Hides the classes below a package from {@link java.util.ServiceLoader}. */
  void dropServices(String packageName) throws IOException {
    for (Path file : filesUnder(zip.getPath("/META-INF/services"))) {
      List<String> all = Files.readAllLines(file, ISO_8859_1); // Keeps any bytes as they are.
      List<String> kept =
          all.stream().filter(line -> !line.strip().startsWith(packageName + ".")).toList();
      if (kept.size() < all.size()) {
        Files.write(file, kept, ISO_8859_1);
      }
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private void copyClasses(Path root, String packageName) throws IOException {
    for (Path file : filesUnder(root.resolve(packageName.replace('.', '/')))) {
      if (file.toString().endsWith(".class")) {
        Path target = zip.getPath("/", root.relativize(file).toString());
        Files.createDirectories(target.getParent());
        Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
