package io.foldmill.engine.placement;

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
  private final Map<AbstractInsnNode, AbstractInsnNode> ifEmpty;
  private final boolean loopsRun;

  /** For each method, where it may come while the cell is as the method found it. */
  private final Map<UserMethod, Set<AbstractInsnNode>> untouched = new HashMap<>();

  /** The stores, and the calls that cannot return without one. */
  private final Set<AbstractInsnNode> overwrites = new HashSet<>();

  /** The methods that cannot return without one. */
  private final Set<UserMethod> certain = new HashSet<>();

  /**
   * Finds the overwrites among stores, and the calls that come to the same.
   *
   * @param handOvers the calls that hand the cell's object to a method of the user's
   * @param ifEmpty where jumps lead that find the cell empty, if that is as good as an overwrite
   */
  Overwrites(
      CallGraph graph,
      List<AbstractInsnNode> stores,
      Set<AbstractInsnNode> handOvers,
      Map<AbstractInsnNode, AbstractInsnNode> ifEmpty) {
    this.ifEmpty = ifEmpty;
    this.graph = graph;
    this.handOvers = handOvers;
    List<AbstractInsnNode> whole = stores.stream().filter(store -> !isPartial(store)).toList();
    // If the loop that fills an array has no turn, neither has the one that reads it.
    this.loopsRun = whole.stream().anyMatch(store -> Slots.isComputedBy(store, graph));
    add(whole);
  }

  /** Returns whether a task comes to none of these with the cell as the task found it. */
  boolean precede(Collection<AbstractInsnNode> uses) {
    Set<UserMethod> seen = new HashSet<>();
    return uses.stream().noneMatch(use -> isReachedUntouched(Lambda.placeOf(use), seen));
  }

  /** Returns whether each of these stores is overwritten before its task ends. */
  boolean follow(Collection<AbstractInsnNode> stores) {
    Set<UserMethod> seen = new HashSet<>();
    return stores.stream().noneMatch(store -> isLeftUntouched(Lambda.placeOf(store), seen));
  }

  /** A store to a computed index or key leaves the other entries, unless a loop fills an array. */
  private boolean isPartial(AbstractInsnNode store) {
    UserMethod method = graph.methodOf(store);
    return method != null
        && Slots.isComputedBy(store, graph)
        && (Access.of(store) == Access.PUT || !method.flow().isInALoop(store));
  }

  private void add(List<AbstractInsnNode> found) {
    Set<UserMethod> changed = new HashSet<>();
    for (AbstractInsnNode overwrite : found) {
      UserMethod method = graph.methodOf(overwrite);
      if (method != null && overwrites.add(overwrite)) {
        untouched.remove(method);
        changed.add(method);
      }
    }
    for (UserMethod method : changed) {
      if (untouchedIn(method).stream().noneMatch(ControlFlow::returns) && certain.add(method)) {
        add(callsTo(method).stream().filter(MethodInsnNode.class::isInstance).toList());
      }
    }
  }

  private boolean isReachedUntouched(AbstractInsnNode goal, Set<UserMethod> seen) {
    UserMethod method = graph.methodOf(goal);
    if (method == null || !untouchedIn(method).contains(goal) || !seen.add(method)) {
      return false;
    }
    List<AbstractInsnNode> sites = callsTo(method);
    return sites.isEmpty()
        ? !taskOverwritesIn(CallGraph::isSetup, method)
        : sites.stream().anyMatch(site -> isReachedUntouched(site, seen));
  }

  private boolean isLeftUntouched(AbstractInsnNode start, Set<UserMethod> seen) {
    UserMethod method = graph.methodOf(start);
    if (method == null
        || untouchedFrom(start.getNext(), method).stream().noneMatch(ControlFlow::returns)
        || !seen.add(method)) {
      return false;
    }
    List<AbstractInsnNode> sites = callsTo(method);
    return sites.isEmpty()
        ? CallGraph.isCleanup(method) || !taskOverwritesIn(CallGraph::isCleanup, method)
        : sites.stream().anyMatch(site -> isLeftUntouched(site, seen));
  }

  private Set<AbstractInsnNode> untouchedIn(UserMethod method) {
    return untouched.computeIfAbsent(
        method, unused -> untouchedFrom(method.code.instructions.getFirst(), method));
  }

  private Set<AbstractInsnNode> untouchedFrom(AbstractInsnNode start, UserMethod method) {
    return method
        .flow()
        .from(start, loopsRun, (from, to) -> !overwrites.contains(from) && to != ifEmpty.get(from));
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
}
