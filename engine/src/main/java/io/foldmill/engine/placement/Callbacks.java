package io.foldmill.engine.placement;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** The methods of one class that Hadoop, the JDK or another library may call during a task. */
final class Callbacks {
  /** What formats and committers do for the job as a whole, in the submitting JVM. */
  private static final Set<String> OF_THE_JOB =
      Set.of(
          "getSplits",
          "listStatus",
          "isSplitable",
          "checkOutputSpecs",
          "setupJob",
          "commitJob",
          "abortJob",
          "cleanupJob");

  /** Java serialization finds these by name. */
  private static final Set<String> OF_SERIALIZATION =
      Set.of("readObject", "writeObject", "readResolve", "writeReplace");

  private final Set<String> names = new HashSet<>();

  Callbacks(UserClass type) {
    for (Class<?> parent : Program.supertypes(type.type)) {
      if (Libraries.own(parent)) {
        addOverridable(parent);
      }
    }
  }

  boolean include(UserMethod method) {
    String name = method.code.name;
    if (OF_SERIALIZATION.contains(name)) {
      return true;
    }
    return names.contains(name) && !method.is(Opcodes.ACC_PRIVATE) && !mayDrive(method);
  }

  /**
   * Returns whether a method is that of a Tool, a Runnable or a Callable. A driver may be its own
   * mapper, or be named in a setting, but no task runs it unless the task itself has made it.
   */
  static boolean mayDrive(UserMethod method) {
    String parameters = method.code.desc.substring(0, method.code.desc.indexOf(')'));
    return (method.code.name.equals("run") || method.code.name.equals("call"))
        && (parameters.equals("(") || parameters.equals("([Ljava/lang/String;"));
  }

  private void addOverridable(Class<?> library) {
    boolean hadoop = library.getName().startsWith("org.apache.hadoop.");
    for (Method method : library.getDeclaredMethods()) {
      boolean fixed =
          (method.getModifiers() & (Modifier.STATIC | Modifier.PRIVATE | Modifier.FINAL)) != 0;
      if (!fixed && !(hadoop && OF_THE_JOB.contains(method.getName()))) {
        names.add(method.getName());
      }
    }
  }
}
