package io.foldmill.engine.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;

/** How much of an array an access comes to as the loop around it runs. */
enum Sweep {
  /** It is in no loop, or its index is a constant. */
  NONE,
  /** The record decides where the loop starts or ends. */
  PART,
  ALL;

  static Sweep of(AbstractInsnNode access, CallGraph graph) {
    UserMethod method = graph.methodOf(access);
    AbstractInsnNode indexing = method == null ? null : Slots.indexing(access, method);
    if (method == null
        || indexing == null
        || !Slots.isComputedBy(access, graph)
        || !method.flow().isInALoop(access)) {
      return NONE;
    }
    ControlFlow flow = method.flow();
    List<JumpInsnNode> tests = flow.testsOfLoopAround(access);
    boolean all = !tests.isEmpty() && tests.stream().allMatch(test -> spans(test, indexing, flow));
    return all ? ALL : PART;
  }

  /** Returns whether a loop counts down to zero, or up from it to a bound that stays the same. */
  private static boolean spans(JumpInsnNode test, AbstractInsnNode indexing, ControlFlow flow) {
    int index = Slots.indexDepth(indexing);
    return switch (test.getOpcode()) {
      case Opcodes.IFLT -> true;
      case Opcodes.IF_ICMPGE, Opcodes.IF_ICMPGT ->
          flow.sourcesOf(indexing, index).stream().anyMatch(Access::isZero)
              && isFixed(flow.sourceOf(test, 1), flow.sourceOf(indexing, index + 1), flow);
      default -> false;
    };
  }

  private static boolean isFixed(
      @Nullable AbstractInsnNode bound, @Nullable AbstractInsnNode array, ControlFlow flow) {
    if (bound == null) {
      return false;
    }
    if (bound.getOpcode() == Opcodes.ARRAYLENGTH || bound.getOpcode() == Opcodes.AALOAD) {
      AbstractInsnNode measured = flow.sourceOf(bound, bound.getOpcode() == Opcodes.AALOAD ? 2 : 1);
      return measured != null && (measured.equals(array) || isFixed(measured, array, flow));
    }
    return bound instanceof FieldInsnNode || Slots.constantOf(bound) != null;
  }
}
