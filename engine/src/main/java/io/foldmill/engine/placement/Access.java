package io.foldmill.engine.placement;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What one instruction does to a {@link Cell}. A library call is judged by its name. */
enum Access {
  READ,
  /** Counts on from what was there. */
  STEP,
  /** Replaces all that was there. */
  SET,
  /** Replaces one entry of a map. */
  PUT,
  /** Adds to what was there, without a look at it. */
  APPEND,
  /** Changes a part of what was there. */
  EDIT,
  OTHER;

  private static final Names STEPPERS =
      new Names(
          """
          increment decrement incrementAndGet decrementAndGet addAndGet getAndIncrement
          getAndDecrement getAndAdd merge compute
          """);
  private static final List<Map.Entry<Names, Access>> VERBS =
      List.of(
          Map.entry(new Names("get sum longValue intValue"), READ),
          Map.entry(new Names("put replace setProperty"), PUT),
          Map.entry(new Names("set clear reset readFields"), SET),
          Map.entry(new Names("append insert add offer push computeIfAbsent"), APPEND),
          Map.entry(new Names("remove poll pop delete sort shuffle reverse swap"), EDIT));
  private static final Names EMPTIERS = new Names("clear reset fill");
  private static final Set<Integer> ZEROS =
      Set.of(
          Opcodes.ACONST_NULL,
          Opcodes.ICONST_0,
          Opcodes.LCONST_0,
          Opcodes.FCONST_0,
          Opcodes.DCONST_0);

  static Access of(AbstractInsnNode instruction) {
    if (!(instruction instanceof MethodInsnNode call)) {
      int opcode = instruction.getOpcode();
      boolean reads =
          opcode == Opcodes.GETSTATIC
              || opcode == Opcodes.GETFIELD
              || (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD);
      return reads ? READ : SET;
    }
    if (removesEverything(call)) {
      return SET;
    }
    if (setsOneOfMany(call) || (call.name.equals("setLength") && !empties(call))) {
      return EDIT;
    }
    return STEPPERS.include(call.name)
        ? STEP
        : VERBS.stream()
            .filter(kind -> kind.getKey().includeVerbOf(call.name))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(OTHER);
  }

  boolean stores() {
    return this != READ && this != OTHER;
  }

  boolean overwrites() {
    return this == SET || this == PUT;
  }

  static boolean replacesAnElement(AbstractInsnNode store) {
    return store.getOpcode() >= Opcodes.IASTORE && store.getOpcode() <= Opcodes.SASTORE;
  }

  /** Returns whether a store wipes an array, an element of one, a text or a container. */
  static boolean empties(AbstractInsnNode store) {
    if (store instanceof MethodInsnNode call && !call.name.equals("setLength")) {
      return EMPTIERS.include(call.name) || removesEverything(call);
    }
    AbstractInsnNode value = store instanceof FieldInsnNode ? null : store.getPrevious();
    return value != null && isZero(value);
  }

  static boolean isZero(AbstractInsnNode value) {
    return ZEROS.contains(value.getOpcode());
  }

  static boolean isOnAThreadLocal(@Nullable AbstractInsnNode instruction, String method) {
    return instruction instanceof MethodInsnNode call
        && call.owner.endsWith("ThreadLocal")
        && call.name.equals(method);
  }

  /** As in {@code text.delete(0, text.length())}. */
  static boolean deletesToTheEnd(@Nullable AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call
        && call.name.equals("delete")
        && call.getPrevious() instanceof MethodInsnNode end
        && end.name.equals("length");
  }

  /** These calls have the names of edits, but leave nothing. */
  private static boolean removesEverything(MethodInsnNode call) {
    return deletesToTheEnd(call) || isOnAThreadLocal(call, "remove");
  }

  private static boolean setsOneOfMany(MethodInsnNode call) {
    return call.name.equals("set")
        && (call.owner.equals("java/util/BitSet") || call.desc.startsWith("(ILjava/lang/Object;)"));
  }
}
