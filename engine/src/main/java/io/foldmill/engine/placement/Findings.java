package io.foldmill.engine.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What a job's tasks do that bears on their place. Each finding is a phrase that names the code, or
 * null. It holds nothing but text, so that keeping it keeps no class alive.
 */
final class Findings {
  private static final Names FILE_USERS =
      new Names(
          """
          java/io/File java/io/FileInputStream java/io/FileReader java/io/RandomAccessFile
          java/nio/file/ java/util/zip/ZipFile java/util/jar/JarFile java/lang/ProcessBuilder
          scala/io/ scala/sys/process/ org/apache/hadoop/util/Shell
          org/apache/hadoop/util/Shell$ShellCommandExecutor
          """);

  /** Tasks change a static field. */
  @Nullable String change;

  /** Tasks may end the JVM. */
  @Nullable String exit;

  /** Tasks open files or start programs without Hadoop's file systems. */
  @Nullable String fileUse;

  /** Tasks must run in the submitting JVM, one at a time. */
  @Nullable String serial;

  /** Tasks set a system property, which the driver may read. */
  @Nullable String propertyWrite;

  /** The scan stopped early, so tasks may do more than was found. */
  final boolean partial;

  private boolean readsProperties;

  Findings(Scan scan) {
    Reach reach = scan.tasks();
    serial = reach.blindSpot();
    partial = !reach.isComplete();
    for (UserMethod method : reach.all()) {
      for (AbstractInsnNode instruction : method.code.instructions) {
        if (instruction instanceof MethodInsnNode call) {
          noteCall(method, call, reach.running().contains(method));
        } else if (instruction instanceof LdcInsnNode constant
            && constant.cst instanceof String text
            && JobSettings.namesEmbeddedDatabase(text)) {
          noteSerial(method + " uses a database inside the submitting JVM");
        }
      }
    }
    if (propertyWrite != null && readsProperties) {
      noteSerial(propertyWrite);
    }
    List<StaticUse> changed = partial ? List.of() : scan.statics().changed();
    if (!changed.isEmpty()) {
      change = "tasks change the static field " + changed.get(0).field;
    }
  }

  private void noteCall(UserMethod caller, MethodInsnNode call, boolean afterInitialization) {
    if (fileUse == null && usesFiles(call)) {
      fileUse = caller + " may open the job's cache files by their link names";
    }
    boolean system =
        call.owner.equals("java/lang/System") || call.owner.equals("java/lang/Runtime");
    if (!afterInitialization || !(system || call.owner.equals("scala/sys/package$"))) {
      return;
    }
    switch (call.name) {
      case "exit", "halt" -> exit = caller + " may end its JVM";
      case "setProperty", "clearProperty" -> propertyWrite = caller + " sets a system property";
      case "getProperty", "getProperties" -> readsProperties = true;
      default -> {}
    }
  }

  private void noteSerial(String reason) {
    serial = serial == null ? reason : serial;
  }

  private static boolean usesFiles(MethodInsnNode call) {
    return FILE_USERS.include(call.owner)
        || call.desc.contains("Ljava/io/File;")
        || (call.name.equals("exec") && call.owner.equals("java/lang/Runtime"));
  }
}
