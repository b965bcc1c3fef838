package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the entries of an array or a map that code names by a constant, and so uses as fields. */
final class Slots {
  private Slots() {}

  /** Returns, for each constant index or key, the accesses that name it or compute theirs. */
  static List<Set<AbstractInsnNode>> among(Collection<AbstractInsnNode> accesses, CallGraph graph) {
    Map<Object, Set<AbstractInsnNode>> named = new HashMap<>();
    List<AbstractInsnNode> computed = new ArrayList<>();
    for (AbstractInsnNode access : accesses) {
      UserMethod method = graph.methodOf(access);
      Object key = method == null ? null : keyOf(access, method);
      (key == null ? computed : named.computeIfAbsent(key, unused -> new HashSet<>())).add(access);
    }
    List<Set<AbstractInsnNode>> slots = new ArrayList<>();
    for (Set<AbstractInsnNode> slot : named.values()) {
      if (slot.stream().anyMatch(access -> Access.of(access).stores())) {
        slot.addAll(computed);
        slots.add(slot);
      }
    }
    return slots;
  }

  /** Returns whether an access goes to an index or a key that is no constant. */
  static boolean isComputedBy(AbstractInsnNode access, CallGraph graph) {
    UserMethod method = graph.methodOf(access);
    boolean putsIntoAMap = Access.of(access) == Access.PUT && takesAKey(access);
    return method != null
        && (putsIntoAMap || indexing(access, method) != null)
        && keyOf(access, method) == null;
  }

  /** Returns the access if it indexes an array, or the one that picks the object of its call. */
  static @Nullable AbstractInsnNode indexing(AbstractInsnNode access, UserMethod method) {
    if (access instanceof MethodInsnNode call && Reach.isVirtual(call)) {
      AbstractInsnNode object = method.flow().sourceOf(call, Type.getArgumentCount(call.desc) + 1);
      boolean isElement = object != null && object.getOpcode() == Opcodes.AALOAD;
      return isElement && !call.owner.endsWith("Map") ? object : null;
    }
    return access instanceof InsnNode ? access : null;
  }

  static int indexDepth(AbstractInsnNode indexing) {
    return Access.replacesAnElement(indexing) ? 2 : 1;
  }

  private static boolean takesAKey(AbstractInsnNode access) {
    return access instanceof MethodInsnNode call && call.desc.startsWith("(Ljava/lang/");
  }

  /** Returns the index or the key that an access names, or null if it has no constant one. */
  private static @Nullable Object keyOf(AbstractInsnNode access, UserMethod method) {
    AbstractInsnNode indexing = indexing(access, method);
    if (indexing != null) {
      return constantOf(method.flow().sourceOf(indexing, indexDepth(indexing)));
    }
    return access instanceof MethodInsnNode call && takesAKey(call)
        ? constantOf(method.flow().sourceOf(call, Type.getArgumentCount(call.desc)))
        : null;
  }

  static @Nullable Object constantOf(@Nullable AbstractInsnNode source) {
    if (source instanceof LdcInsnNode constant) {
      return constant.cst;
    }
    if (source instanceof IntInsnNode number) {
      return number.operand;
    }
    if (source instanceof FieldInsnNode field && field.desc.equals("L" + field.owner + ";")) {
      return field.name; // As an enum's constants are declared.
    }
    if (source instanceof MethodInsnNode box && box.name.equals("valueOf")) {
      return constantOf(box.getPrevious());
    }
    int small = source == null ? -1 : source.getOpcode() - Opcodes.ICONST_0;
    return small >= 0 && small <= 5 ? small : null;
  }
}
