package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The instructions that replace what a {@link Cell} holds, and whether code can get round them. */
final class Overwrites {
  private final CallGraph graph;
  private final Set<AbstractInsnNode> handOvers;
  private final boolean loopsRun;
  private final Map<UserMethod, ControlFlow> flows = new HashMap<>();

  /** The stores, and the calls that cannot return without one. */
  private final Set<AbstractInsnNode> overwrites = new HashSet<>();

  /** The methods that cannot return without one. */
  private final List<UserMethod> certain = new ArrayList<>();

  /** Takes the calls that hand the cell's object to a method of the user's. */
  Overwrites(CallGraph graph, List<AbstractInsnNode> stores, Set<AbstractInsnNode> handOvers) {
    this.graph = graph;
    this.handOvers = handOvers;
    // Elements are replaced in a loop. If that has no turn, neither has the one that reads them.
    this.loopsRun = stores.stream().anyMatch(Cell::replacesAnElement);
    add(stores);
  }

  /** Returns whether a task comes to none of these with the cell as the task found it. */
  boolean precede(Collection<AbstractInsnNode> uses) {
    Set<UserMethod> seen = new HashSet<>();
    return uses.stream().noneMatch(use -> isReachedUntouched(use, seen));
  }

  /** Returns whether a task never ends with the cell as one of these left it. */
  boolean follow(Collection<AbstractInsnNode> stores) {
    Set<UserMethod> seen = new HashSet<>();
    return stores.stream().noneMatch(store -> isLeftUntouched(store, seen));
  }

  private void add(List<AbstractInsnNode> found) {
    Set<UserMethod> changed = new HashSet<>();
    for (AbstractInsnNode overwrite : found) {
      UserMethod method = graph.methodOf(overwrite);
      if (method != null && overwrites.add(overwrite)) {
        changed.add(method);
      }
    }
    for (UserMethod method : changed) {
      if (!returnsUntouched(method, method.code.instructions.getFirst())) {
        certain.add(method);
        add(callsTo(method).stream().filter(MethodInsnNode.class::isInstance).toList());
      }
    }
  }

  private boolean isReachedUntouched(AbstractInsnNode goal, Set<UserMethod> seen) {
    UserMethod method = graph.methodOf(goal);
    if (method == null
        || !flowOf(method).from(method.code.instructions.getFirst(), overwrites).contains(goal)
        || !seen.add(method)) {
      return false;
    }
    List<AbstractInsnNode> sites = callsTo(method);
    return sites.isEmpty()
        ? !taskOverwritesIn(CallGraph::isSetup, method)
        : sites.stream().anyMatch(site -> isReachedUntouched(site, seen));
  }

  private boolean isLeftUntouched(AbstractInsnNode start, Set<UserMethod> seen) {
    UserMethod method = graph.methodOf(start);
    if (method == null || !returnsUntouched(method, start.getNext()) || !seen.add(method)) {
      return false;
    }
    List<AbstractInsnNode> sites = callsTo(method);
    return sites.isEmpty()
        ? CallGraph.isCleanup(method) || !taskOverwritesIn(CallGraph::isCleanup, method)
        : sites.stream().anyMatch(site -> isLeftUntouched(site, seen));
  }

  private boolean returnsUntouched(UserMethod method, AbstractInsnNode start) {
    return flowOf(method).from(start, overwrites).stream().anyMatch(ControlFlow::returns);
  }

  /** Returns whether the task that a method belongs to always overwrites the cell in this phase. */
  private boolean taskOverwritesIn(Predicate<UserMethod> phase, UserMethod method) {
    Class<?> task = method.owner.type;
    return certain.stream()
        .filter(phase)
        .map(other -> other.owner.type)
        .anyMatch(other -> other.isAssignableFrom(task) || task.isAssignableFrom(other));
  }

  /** A method that is handed the object works on some other one for its other callers. */
  private List<AbstractInsnNode> callsTo(UserMethod method) {
    List<AbstractInsnNode> sites = graph.runningCallsTo(method);
    List<AbstractInsnNode> handing = sites.stream().filter(handOvers::contains).toList();
    return handing.isEmpty() ? sites : handing;
  }

  private ControlFlow flowOf(UserMethod method) {
    return flows.computeIfAbsent(method, unused -> new ControlFlow(method, loopsRun));
  }
}
