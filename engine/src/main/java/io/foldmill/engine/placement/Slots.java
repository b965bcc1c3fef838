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

  /** Returns whether a store goes to an index or a key that is no constant. */
  static boolean isComputedBy(AbstractInsnNode store, CallGraph graph) {
    UserMethod method = graph.methodOf(store);
    boolean putsIntoAMap = Access.of(store) == Access.PUT && takesAKey(store);
    return method != null
        && (Access.replacesAnElement(store) || putsIntoAMap)
        && keyOf(store, method) == null;
  }

  private static boolean takesAKey(AbstractInsnNode access) {
    return access instanceof MethodInsnNode call && call.desc.startsWith("(Ljava/lang/");
  }

  /** Returns the index or the key that an access names, or null if it has no constant one. */
  private static @Nullable Object keyOf(AbstractInsnNode access, UserMethod method) {
    int depth = Access.replacesAnElement(access) ? 2 : 1;
    if (access instanceof MethodInsnNode call) {
      depth = takesAKey(call) ? Type.getArgumentCount(call.desc) : 0;
    }
    Set<AbstractInsnNode> sources = depth == 0 ? Set.of() : method.flow().sourcesOf(access, depth);
    return sources.size() == 1 ? constantOf(sources.iterator().next()) : null;
  }

  private static @Nullable Object constantOf(AbstractInsnNode source) {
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
    int small = source.getOpcode() - Opcodes.ICONST_0;
    return small >= 0 && small <= 5 ? small : null;
  }
}
