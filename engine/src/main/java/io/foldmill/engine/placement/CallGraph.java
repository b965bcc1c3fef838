package io.foldmill.engine.placement;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/** From where each method of a {@link Reach} is called. Making a lambda counts as calling it. */
final class CallGraph {
  private static final Set<String> SETUP = Set.of("setup", "configure", "setConf", "<clinit>");

  private final Set<UserMethod> methods;
  private final Map<UserMethod, Map<AbstractInsnNode, UserMethod>> sites = new HashMap<>();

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

  /** Returns null for an instruction that the scan made up, such as the call behind a lambda. */
  @Nullable UserMethod methodOf(AbstractInsnNode instruction) {
    for (UserMethod method : methods) {
      if (method.code.instructions.contains(instruction)) {
        return method;
      }
    }
    return null;
  }

  static boolean isSetup(UserMethod method) {
    return SETUP.contains(method.code.name);
  }

  /** Returns whether an instruction runs only while a task sets up, and so not for its records. */
  boolean runsOnlyInSetup(AbstractInsnNode instruction) {
    UserMethod method = methodOf(instruction);
    return method != null && runsOnlyInSetup(method, new HashSet<>());
  }

  private boolean runsOnlyInSetup(UserMethod method, Set<UserMethod> seen) {
    if (isSetup(method) || !seen.add(method)) {
      return true;
    }
    Map<AbstractInsnNode, UserMethod> calls = callsTo(method);
    return !calls.isEmpty()
        && calls.values().stream().allMatch(caller -> runsOnlyInSetup(caller, seen));
  }
}
