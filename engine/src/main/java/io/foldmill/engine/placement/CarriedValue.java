package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Tells a {@link Cell} that carries a value from record to record, such as the last heading or the
 * greatest number so far, from one that is only scratch. The first record of a task finds in the
 * former what the task before it left.
 */
final class CarriedValue {
  private final CallGraph graph;
  private final Cell cell;
  private final Set<AbstractInsnNode> handOvers;

  /** What replaces the value: stores, and calls that cannot return without one. */
  private final Set<AbstractInsnNode> overwrites = new HashSet<>();

  /** For each method, where it may come while the cell is as the method found it. */
  private final Map<UserMethod, Set<AbstractInsnNode>> untouched = new HashMap<>();

  /** The tasks whose set-up always replaces the value. */
  private final List<Class<?>> resetting = new ArrayList<>();

  /** Takes the calls that hand the cell's object to a method of the user's. */
  CarriedValue(CallGraph graph, Cell cell, Set<AbstractInsnNode> handOvers) {
    this.graph = graph;
    this.cell = cell;
    this.handOvers = handOvers;
  }

  /** Returns whether records change the cell, and one of these reads may come before any store. */
  boolean mayReach(Collection<AbstractInsnNode> reads) {
    if (cell.stores().stream().allMatch(this::isSameForAllTasks)) {
      return false;
    }
    addOverwrites(cell.overwrites());
    Set<UserMethod> seen = new HashSet<>();
    return reads.stream().anyMatch(read -> isReachedUntouched(read, seen));
  }

  private boolean isSameForAllTasks(AbstractInsnNode store) {
    UserMethod method = graph.methodOf(store);
    return method == null || graph.runsOnlyInSetup(store) || FirstUse.guards(store, method);
  }

  private void addOverwrites(List<AbstractInsnNode> found) {
    Set<UserMethod> changed = new HashSet<>();
    for (AbstractInsnNode overwrite : found) {
      UserMethod method = graph.methodOf(overwrite);
      if (method != null && overwrites.add(overwrite)) {
        untouched.remove(method);
        changed.add(method);
      }
    }
    for (UserMethod method : changed) {
      if (untouchedIn(method).stream().noneMatch(ControlFlow::returns)) {
        if (CallGraph.isSetup(method)) {
          resetting.add(method.owner.type);
        }
        Set<AbstractInsnNode> sites = graph.callsTo(method).keySet();
        addOverwrites(sites.stream().filter(MethodInsnNode.class::isInstance).toList());
      }
    }
  }

  /** Returns whether a call from Hadoop can come to an instruction with no overwrite on the way. */
  private boolean isReachedUntouched(AbstractInsnNode goal, Set<UserMethod> seen) {
    UserMethod method = graph.methodOf(goal);
    if (method == null || !untouchedIn(method).contains(goal) || !seen.add(method)) {
      return false;
    }
    Set<AbstractInsnNode> sites = graph.callsTo(method).keySet();
    if (sites.isEmpty()) {
      Class<?> task = method.owner.type;
      return resetting.stream()
          .noneMatch(other -> other.isAssignableFrom(task) || task.isAssignableFrom(other));
    }
    // A method that is handed the object reads some other one for its other callers.
    boolean isHandedIt = sites.stream().anyMatch(handOvers::contains);
    return sites.stream()
        .filter(site -> !isHandedIt || handOvers.contains(site))
        .anyMatch(site -> isReachedUntouched(site, seen));
  }

  private Set<AbstractInsnNode> untouchedIn(UserMethod method) {
    return untouched.computeIfAbsent(method, unused -> ControlFlow.upTo(overwrites, method));
  }
}
