package io.foldmill.patch.methods;

import java.security.AccessController;
import javax.security.auth.Subject;

/**
 * Each of a task's contexts asks for the current user. On Java 17 Hadoop asks through method
 * handles, for which the JVM must generate classes, and which deepen the stack that it then walks.
 */
@SuppressWarnings({"removal", "UnusedMethod"})
public final class SubjectPatch {
  static boolean HAS_CALL_AS;

  static Subject current() {
    return HAS_CALL_AS ? hadoops$current() : Subject.getSubject(AccessController.getContext());
  }

  private static native Subject hadoops$current();
}
