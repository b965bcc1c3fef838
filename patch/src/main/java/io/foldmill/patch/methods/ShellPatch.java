package io.foldmill.patch.methods;

import java.io.File;

/** Hadoop starts {@code setsid} to learn whether it is there. This looks for it first. */
@SuppressWarnings("UnusedMethod")
public final class ShellPatch {
  private static boolean isSetsidSupported() {
    return (new File("/usr/bin/setsid").canExecute() && new File("/bin/bash").canExecute())
        || hadoops$isSetsidSupported();
  }

  private static native boolean hadoops$isSetsidSupported();
}
