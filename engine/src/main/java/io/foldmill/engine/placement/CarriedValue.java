package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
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
  /** Returns whether records change the cell, and one of these uses may see an earlier task's. */
  boolean mayReach(Collection<AbstractInsnNode> uses) {
    return !cell.stores().stream().allMatch(this::isSameForAllTasks)
        && !new Overwrites(graph, cell.overwrites(), handOvers).precede(uses)
        && !isEmptiedAfterUse();
  }

  private boolean isSameForAllTasks(AbstractInsnNode store) {
    UserMethod method = graph.methodOf(store);
    return method == null || graph.runsOnlyInSetup(store) || FirstUse.guards(store, method);
  }

  private boolean isEmptiedAfterUse() {
    List<AbstractInsnNode> emptying = cell.stores().stream().filter(Cell::empties).toList();
    List<AbstractInsnNode> filling = new ArrayList<>(cell.stores());
    filling.removeAll(emptying);
    return !emptying.isEmpty()
        && !filling.isEmpty()
        && new Overwrites(graph, emptying, handOvers).follow(filling);
  }
}
