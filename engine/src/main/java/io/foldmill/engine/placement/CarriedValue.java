package io.foldmill.engine.placement;

import io.foldmill.engine.placement.ControlFlow.Barrier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.Writable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Tells a place that carries a value from record to record, such as the last heading or the
 * greatest number so far, from one that is only scratch. The first record of a task finds in the
 * former what the task before it left.
 */
final class CarriedValue {
  private final CallGraph graph;
  private final List<AbstractInsnNode> reads;
  private final List<AbstractInsnNode> stores;
  private final Map<UserMethod, ControlFlow> flows = new HashMap<>();

  /** The stores, and the calls that cannot return without one. */
  private final Set<AbstractInsnNode> overwrites = new HashSet<>();

  CarriedValue(CallGraph graph, List<AbstractInsnNode> reads, List<AbstractInsnNode> stores) {
    this.graph = graph;
    this.reads = reads;
    this.stores = stores;
  }

  /** Returns whether records change it, no set-up does, and it may be read before it is written. */
  boolean outlivesTask() {
    List<AbstractInsnNode> changes =
        stores.stream().filter(store -> comesBefore(this::findsNull, store)).toList();
    if (changes.isEmpty() || changes.stream().anyMatch(graph::runsOnlyInSetup)) {
      return false;
    }
    changes.forEach(this::addOverwrite);
    return reads.stream().anyMatch(read -> comesBefore(this::leavesOverwrite, read));
  }

  /** What runs only where a static is still null makes a value at its first use, once. */
  private boolean findsNull(AbstractInsnNode from, AbstractInsnNode to) {
    int opcode = from.getOpcode();
    if (opcode != Opcodes.IFNULL && opcode != Opcodes.IFNONNULL) {
      return false;
    }
    AbstractInsnNode tested = from.getPrevious();
    boolean jumps = to == ((JumpInsnNode) from).label;
    return jumps == (opcode == Opcodes.IFNULL)
        && (tested.getOpcode() == Opcodes.GETSTATIC || reads.contains(tested));
  }

  private boolean leavesOverwrite(AbstractInsnNode from, AbstractInsnNode unused) {
    return overwrites.contains(from);
  }

  private void addOverwrite(AbstractInsnNode overwrite) {
    UserMethod method = graph.methodOf(overwrite);
    if (method != null
        && overwrites.add(overwrite)
        && flowOf(method).before(this::leavesOverwrite).stream().noneMatch(CarriedValue::returns)) {
      graph.callsTo(method).keySet().stream()
          .filter(MethodInsnNode.class::isInstance)
          .forEach(this::addOverwrite);
    }
  }

  /** Returns whether a call from Hadoop can come to an instruction without crossing a barrier. */
  private boolean comesBefore(Barrier barrier, AbstractInsnNode goal) {
    UserMethod method = graph.methodOf(goal);
    return method != null && comesBefore(barrier, goal, method, new HashSet<>());
  }

  private boolean comesBefore(
      Barrier barrier, AbstractInsnNode goal, UserMethod method, Set<UserMethod> seen) {
    if (!flowOf(method).before(barrier).contains(goal) || !seen.add(method)) {
      return false;
    }
    Map<AbstractInsnNode, UserMethod> calls = graph.callsTo(method);
    if (calls.isEmpty()) {
      // Hadoop calls a key or a value back when the task has filled it and writes it.
      return !Writable.class.isAssignableFrom(method.owner.type);
    }
    return calls.entrySet().stream()
        .anyMatch(call -> comesBefore(barrier, call.getKey(), call.getValue(), seen));
  }

  private ControlFlow flowOf(UserMethod method) {
    return flows.computeIfAbsent(method, ControlFlow::new);
  }

  private static boolean returns(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }
}
