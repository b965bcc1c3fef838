package io.foldmill.engine.placement;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Which instruction of a method may follow which. */
final class ControlFlow extends Analyzer<BasicValue> {
  private final InsnList code;
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> successors = new HashMap<>();

  private ControlFlow(InsnList code) {
    super(new BasicInterpreter());
    this.code = code;
  }

  /** Returns the instructions that a method can come to without going past any of the stops. */
  static Set<AbstractInsnNode> upTo(Set<AbstractInsnNode> stops, UserMethod method) {
    ControlFlow flow = new ControlFlow(method.code.instructions);
    method.analyze(flow);
    Set<AbstractInsnNode> reached = new HashSet<>(List.of(flow.code.getFirst()));
    for (Deque<AbstractInsnNode> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      AbstractInsnNode from = open.remove();
      for (AbstractInsnNode to : flow.successors.getOrDefault(from, Set.of())) {
        if (!stops.contains(from) && reached.add(to)) {
          open.add(to);
        }
      }
    }
    return reached;
  }

  static boolean returns(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }

  @Override
  protected void newControlFlowEdge(int from, int to) {
    successors.computeIfAbsent(code.get(from), unused -> new HashSet<>()).add(code.get(to));
  }

  @Override
  protected boolean newControlFlowExceptionEdge(int from, int handler) {
    newControlFlowEdge(from, handler);
    return true;
  }
}
