package io.foldmill.engine.placement;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.BasicInterpreter;

/** Which instruction of a method may follow which. */
final class ControlFlow {
  /** Tells whether the step from one instruction to the next is left out. */
  interface Barrier extends BiPredicate<AbstractInsnNode, AbstractInsnNode> {}

  private final InsnList code;
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> successors = new HashMap<>();

  ControlFlow(UserMethod method) {
    code = method.code.instructions;
    method.analyze(
        new Analyzer<>(new BasicInterpreter()) {
          @Override
          protected void newControlFlowEdge(int from, int to) {
            successors.computeIfAbsent(code.get(from), unused -> new HashSet<>()).add(code.get(to));
          }

          @Override
          protected boolean newControlFlowExceptionEdge(int from, int handler) {
            newControlFlowEdge(from, handler);
            return true;
          }
        });
  }

  /** Returns the instructions that the method can come to without crossing the barrier. */
  Set<AbstractInsnNode> before(Barrier barrier) {
    Set<AbstractInsnNode> reached = new HashSet<>(List.of(code.getFirst()));
    for (Deque<AbstractInsnNode> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      AbstractInsnNode from = open.remove();
      for (AbstractInsnNode to : successors.getOrDefault(from, Set.of())) {
        if (!barrier.test(from, to) && reached.add(to)) {
          open.add(to);
        }
      }
    }
    return reached;
  }
}
