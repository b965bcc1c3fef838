package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Tells a {@link Cell} that carries a value from record to record, such as the last heading or the
 * greatest number so far, from one that is only scratch. The first record of a task finds in the
 * former what the task before it left.
 *
 * @param handOvers the calls that hand the cell's object to a method of the user's
 */
record CarriedValue(CallGraph graph, Cell cell, Set<AbstractInsnNode> handOvers) {
  /**
   * Returns whether records change the cell, and a use of it may see an earlier task's value.
   *
   * @param shown the calls that get the whole object, and so use the cell too
   */
  boolean isCarried(Set<AbstractInsnNode> shown) {
    return !cell.stores().stream().allMatch(this::isSameForAllTasks)
        && mayBeOld(shown)
        && !isEmptiedAfterUse();
  }

  /** Returns whether a task may find in the cell the object that the task before it used. */
  boolean keepsItsObject() {
    return cell.stores().isEmpty() || mayBeOld(Set.of());
  }

  private boolean mayBeOld(Set<AbstractInsnNode> shown) {
    Set<AbstractInsnNode> uses = cell.consultations(shown);
    List<AbstractInsnNode> overwrites = new ArrayList<>(cell.overwrites());
    if (!uses.stream().allMatch(this::staysWithinWhatWasFilled)) {
      overwrites.removeIf(store -> Sweep.of(store, graph) == Sweep.PART);
    }
    return !new Overwrites(graph, overwrites, handOvers, Map.of()).precede(uses);
  }

  /** Code that computes its index is taken to know how far a loop has filled the array. */
  private boolean staysWithinWhatWasFilled(AbstractInsnNode use) {
    return Slots.isComputedBy(use, graph) && Sweep.of(use, graph) != Sweep.ALL;
  }

  private boolean isSameForAllTasks(AbstractInsnNode store) {
    AbstractInsnNode place = Lambda.placeOf(store);
    UserMethod method = graph.methodOf(place);
    if (method == null) {
      return true;
    }
    Access kind = Access.of(store);
    boolean isEntry =
        kind == Access.APPEND || kind == Access.PUT || Access.replacesAnElement(store);
    return isEntry
        ? graph.runsOnlyInSetupOr(FirstUse::guardsATable, place)
        : graph.runsOnlyInSetup(place) || FirstUse.guards(place, method);
  }

  private boolean isEmptiedAfterUse() {
    List<AbstractInsnNode> emptying = cell.stores().stream().filter(Access::empties).toList();
    List<AbstractInsnNode> filling = new ArrayList<>(cell.stores());
    filling.removeAll(emptying);
    return !emptying.isEmpty()
        && !filling.isEmpty()
        && new Overwrites(graph, emptying, handOvers, cell.jumpsIfEmpty()).follow(filling);
  }
}
