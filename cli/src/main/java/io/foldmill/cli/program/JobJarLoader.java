package io.foldmill.cli.program;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Enumeration;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * Loads from a job's jar, then from the {@code classes/} and {@code lib/} inside it.
 *
 * <p>Hadoop unpacks the whole jar, which takes seconds for a large one. This unpacks those two
 * folders, and any resource whose URL is asked for, because programs take that URL for a file.
 */
final class JobJarLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;
  private Pattern unpacked = Pattern.compile("(?!)"); // Matches nothing.
  private @Nullable File folder;

  JobJarLoader(JarFile jar) throws IOException {
    super(new URL[] {urlOf(new File(jar.getName()))}, JobJarLoader.class.getClassLoader());
    this.jar = jar;
    Set<String> nested = nestedClasspath(jar);
    if (!nested.isEmpty()) {
      File root = unpack("(classes|lib)/.*");
      for (String name : nested) {
        addURL(urlOf(new File(root, name)));
      }
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    // A class's URL must stay within the jar: that is how setJarByClass finds it.
    if (name.endsWith(".class") || (!name.isEmpty() && jar.getEntry(name) == null)) {
      return super.findResource(name);
    }
    try {
      return urlOf(unpackResource(name));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot unpack " + name + " from " + jar.getName(), e);
    }
  }

  /** Reads a resource without unpacking it. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    JarEntry entry = jar.getJarEntry(name);
    if (entry == null || getParent().getResource(name) != null) {
      return super.getResourceAsStream(name);
    }
    try {
      return jar.getInputStream(entry);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name + " from " + jar.getName(), e);
    }
  }

  private static Set<String> nestedClasspath(JarFile jar) {
    Set<String> names = new TreeSet<>();
    for (Enumeration<JarEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
      String name = entries.nextElement().getName();
      if (name.startsWith("classes/")) {
        names.add("classes");
      } else if (name.startsWith("lib/") && !name.equals("lib/")) {
        names.add("lib/" + name.split("/", 3)[1]);
      }
    }
    return names;
  }

  private synchronized File unpackResource(String name) throws IOException {
    if (unpacked.matcher(name).matches()) {
      return new File(folder(), name);
    }
    boolean isFolder = name.isEmpty() || name.endsWith("/");
    return new File(unpack(Pattern.quote(name) + (isFolder ? ".*" : "(/.*)?")), name);
  }

  /** Unpacks the entries that match, but none twice, since the first copy may be in use. */
  private synchronized File unpack(String entries) throws IOException {
    Pattern missing = Pattern.compile("(?!(" + unpacked + ")$)" + entries);
    RunJar.unJar(new File(jar.getName()), folder(), missing);
    unpacked = Pattern.compile(unpacked + "|" + entries);
    return folder();
  }

  private synchronized File folder() throws IOException {
    if (folder == null) {
      File created = Files.createTempDirectory("foldmill-jar").toFile();
      ShutdownHookManager.get()
          .addShutdownHook(() -> FileUtil.fullyDelete(created), RunJar.SHUTDOWN_HOOK_PRIORITY);
      folder = created;
    }
    return folder;
  }

  private static URL urlOf(File file) throws IOException {
    return file.toURI().toURL();
  }
}
