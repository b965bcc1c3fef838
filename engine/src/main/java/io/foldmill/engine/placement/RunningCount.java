package io.foldmill.engine.placement;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds a count that is kept inside an object: a field, an element or an entry that the code steps,
 * as in {@code ids.next++} or {@code id.set(id.get() + 1)}, and never sets back.
 */
final class RunningCount {
  private static final Names GETTERS = new Names("get");
  private static final Names SETTERS = new Names("set clear reset remove");

  /** A map's first entry for a key sets nothing back. */
  private static final Names PUTTERS = new Names("put");

  private static final Names STEPPERS = new Names("increment decrement merge");

  /** The most instructions from reading a count to storing the next. */
  private static final int LONGEST_STEP = 16;

  private final Set<AbstractInsnNode> accesses = new HashSet<>();

  /** Takes all the places where the object may be. */
  RunningCount(Set<Holder> holders) {
    for (Holder holder : holders) {
      accesses.addAll(holder.accesses);
      accesses.addAll(holder.calls);
    }
  }

  /** Steps that only a task's set-up takes are those of loading a table. */
  boolean isKeptBy(Reach tasks) {
    Set<String> stepped = new HashSet<>();
    Set<String> setBack = new HashSet<>();
    for (AbstractInsnNode access : accesses) {
      if (calls(access, STEPPERS)
          || ((stores(access) || calls(access, PUTTERS)) && steps(access))) {
        if (!tasks.runsOnlyInSetup(access)) {
          stepped.add(partOf(access));
        }
      } else if (stores(access)) {
        setBack.add(partOf(access));
      }
    }
    return !setBack.containsAll(stepped);
  }

  /** Says whether the same part was read just before, and a sum made since. */
  private boolean steps(AbstractInsnNode store) {
    boolean summed = false;
    AbstractInsnNode before = store.getPrevious();
    for (int i = 0; i < LONGEST_STEP && before != null; i++, before = before.getPrevious()) {
      summed |= before.getOpcode() >= Opcodes.IADD && before.getOpcode() <= Opcodes.DSUB;
      if (summed
          && accesses.contains(before)
          && reads(before)
          && partOf(before).equals(partOf(store))) {
        return true;
      }
    }
    return false;
  }

  /** Returns a field's name. All of an array's elements, or of a library's object, are one part. */
  private static String partOf(AbstractInsnNode access) {
    return access instanceof FieldInsnNode field ? field.name : "";
  }

  private static boolean reads(AbstractInsnNode access) {
    int opcode = access.getOpcode();
    return opcode == Opcodes.GETFIELD
        || (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
        || calls(access, GETTERS);
  }

  private static boolean stores(AbstractInsnNode access) {
    int opcode = access.getOpcode();
    return opcode == Opcodes.PUTFIELD
        || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE)
        || opcode == Opcodes.INVOKESTATIC // Such as Arrays.fill.
        || calls(access, SETTERS);
  }

  private static boolean calls(AbstractInsnNode access, Names verbs) {
    return access instanceof MethodInsnNode call && verbs.includeVerbOf(call.name);
  }
}
