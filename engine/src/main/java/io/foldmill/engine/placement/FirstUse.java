package io.foldmill.engine.placement;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds code that fills a static at its first use, with what any task would put there. Keeping the
 * first line as a header looks much the same, but takes something from the record.
 */
final class FirstUse {
  private FirstUse() {}

  /** Returns whether it is in an {@code if (field == null)} that uses nothing but settings. */
  static boolean guards(AbstractInsnNode store, UserMethod method) {
    return guards(
        store,
        method,
        test -> skipsOnAStatic(test, Opcodes.IFNONNULL) || skipsOnAThreadLocal(test, method));
  }

  /** The same, or in an {@code if (!loaded)} or an {@code if (table.isEmpty())}. */
  static boolean guardsATable(AbstractInsnNode store, UserMethod method) {
    return guards(store, method)
        || guards(store, method, test -> skipsOnAStatic(test, Opcodes.IFNE) || skipsIfFull(test));
  }

  private static boolean guards(
      AbstractInsnNode store, UserMethod method, Predicate<JumpInsnNode> isGuard) {
    InsnList code = method.code.instructions;
    for (AbstractInsnNode at = store; at != null; at = at.getPrevious()) {
      if (at instanceof JumpInsnNode test
          && isGuard.test(test)
          && code.indexOf(test.label) > code.indexOf(store)) {
        return usesOnly(settingsOf(method), test);
      }
    }
    return false;
  }

  private static boolean skipsOnAStatic(JumpInsnNode test, int opcode) {
    return test.getOpcode() == opcode && test.getPrevious().getOpcode() == Opcodes.GETSTATIC;
  }

  private static boolean skipsOnAThreadLocal(JumpInsnNode test, UserMethod method) {
    return test.getOpcode() == Opcodes.IFNONNULL
        && Access.isOnAThreadLocal(method.flow().sourceOf(test, 1), "get");
  }

  private static boolean skipsIfFull(JumpInsnNode test) {
    return test.getOpcode() == Opcodes.IFEQ
        && test.getPrevious() instanceof MethodInsnNode call
        && call.name.equals("isEmpty")
        && call.getPrevious().getOpcode() == Opcodes.GETSTATIC;
  }

  /** Returns whether a block reads no variables but these and its own. */
  private static boolean usesOnly(Set<Integer> variables, JumpInsnNode test) {
    for (AbstractInsnNode at = test; at != test.label; at = at.getNext()) {
      if (at instanceof VarInsnNode access && access.getOpcode() >= Opcodes.ISTORE) {
        variables.add(access.var);
      } else if (at instanceof VarInsnNode access && !variables.contains(access.var)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the variables that hold {@code this}, a task's context or its configuration. */
  private static Set<Integer> settingsOf(UserMethod method) {
    Set<Integer> variables = new HashSet<>();
    int variable = 0;
    if (!method.is(Opcodes.ACC_STATIC)) {
      variables.add(variable++);
    }
    for (Type parameter : Type.getArgumentTypes(method.code.desc)) {
      if (parameter.getClassName().matches("org\\.apache\\.hadoop.*(Context|Conf|Configuration)")) {
        variables.add(variable);
      }
      variable += parameter.getSize();
    }
    return variables;
  }
}
