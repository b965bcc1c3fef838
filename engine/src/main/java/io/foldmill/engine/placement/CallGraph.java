package io.foldmill.engine.placement;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * From where each method of a {@link Reach} is called. Making a lambda counts as calling it,
 * because a library may do that next.
 */
final class CallGraph {
  private static final Set<String> SETUP = Set.of("setup", "configure", "setConf");
  private static final Set<String> CLEANUP = Set.of("cleanup", "close");

  private final Set<UserMethod> methods;
  private final Map<UserMethod, Map<AbstractInsnNode, UserMethod>> sites = new HashMap<>();

  private final Map<AbstractInsnNode, UserMethod> owners = new HashMap<>();

  CallGraph(Set<UserMethod> methods) {
    this.methods = methods;
  }

  void add(UserMethod caller, AbstractInsnNode site, UserMethod callee) {
    sites.putIfAbsent(callee, new HashMap<>());
    callsTo(callee).put(site, caller);
  }

  /** Returns the instructions that call a method, each with the method that it is in. */
  Map<AbstractInsnNode, UserMethod> callsTo(UserMethod method) {
    return sites.getOrDefault(method, Map.of());
  }

  /** Returns those calls that can run outside class initialization. */
  List<AbstractInsnNode> runningCallsTo(UserMethod method) {
    return callsTo(method).keySet().stream().filter(site -> methodOf(site) != null).toList();
  }

  /** Returns null for an instruction that the scan made up, such as the call behind a lambda. */
  @Nullable UserMethod methodOf(AbstractInsnNode instruction) {
    if (owners.isEmpty()) {
      for (UserMethod method : methods) {
        method.code.instructions.forEach(own -> owners.put(own, method));
      }
    }
    return owners.get(instruction);
  }

  static boolean isCleanup(UserMethod method) {
    return CLEANUP.contains(method.code.name) && new Callbacks(method.owner).include(method);
  }

  static boolean isSetup(UserMethod method) {
    return SETUP.contains(method.code.name);
  }

  /** Returns whether an instruction runs only while a task sets up, and so not for its records. */
  boolean runsOnlyInSetup(AbstractInsnNode instruction) {
    return runsOnlyInSetupOr((at, method) -> false, instruction);
  }

  /** Returns whether each way to an instruction leads through set-up or through such a place. */
  boolean runsOnlyInSetupOr(
      BiPredicate<AbstractInsnNode, UserMethod> place, AbstractInsnNode instruction) {
    Set<UserMethod> seen = new HashSet<>();
    for (Deque<AbstractInsnNode> open = new ArrayDeque<>(List.of(instruction)); !open.isEmpty(); ) {
      AbstractInsnNode at = open.remove();
      UserMethod method = methodOf(at);
      if (method == null) {
        return false;
      }
      if (!isSetup(method) && !place.test(at, method) && seen.add(method)) {
        List<AbstractInsnNode> calls = runningCallsTo(method);
        if (calls.isEmpty()) {
          return false; // Hadoop calls it.
        }
        open.addAll(calls);
      }
    }
    return true;
  }
}
