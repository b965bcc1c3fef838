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
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Which instruction of a method may follow which. */
final class ControlFlow extends Analyzer<BasicValue> {
  private final InsnList code;
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> successors = new HashMap<>();

  /** If loops are taken to run, one ends only after a turn. */
  ControlFlow(UserMethod method, boolean loopsRun) {
    super(new BasicInterpreter());
    this.code = method.code.instructions;
    method.analyze(this);
    for (AbstractInsnNode at : code) {
      if (loopsRun && at instanceof JumpInsnNode jump && jump.getOpcode() == Opcodes.GOTO) {
        moveTestToTheEnd(jump);
      }
    }
  }

  /** Returns the instructions that can follow a start without going past any of the stops. */
  Set<AbstractInsnNode> from(AbstractInsnNode start, Set<AbstractInsnNode> stops) {
    Set<AbstractInsnNode> reached = new HashSet<>(List.of(start));
    for (Deque<AbstractInsnNode> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      AbstractInsnNode from = open.remove();
      for (AbstractInsnNode to : successorsOf(from)) {
        if (!stops.contains(from) && reached.add(to)) {
          open.add(to);
        }
      }
    }
    return reached;
  }

  /** A loop ends in a jump back to its test, whose jump leaves the loop. */
  private void moveTestToTheEnd(JumpInsnNode back) {
    int start = code.indexOf(back.label);
    int end = code.indexOf(back);
    for (int at = start; at < end; at++) {
      if (code.get(at) instanceof JumpInsnNode test) {
        if (code.indexOf(test.label) > end || code.indexOf(test.label) < start) {
          successorsOf(test).remove(test.label);
          successorsOf(back).add(test.label);
        }
        return;
      }
    }
  }

  private Set<AbstractInsnNode> successorsOf(AbstractInsnNode instruction) {
    return successors.computeIfAbsent(instruction, unused -> new HashSet<>());
  }

  static boolean returns(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }

  @Override
  protected void newControlFlowEdge(int from, int to) {
    successorsOf(code.get(from)).add(code.get(to));
  }

  @Override
  protected boolean newControlFlowExceptionEdge(int from, int handler) {
    newControlFlowEdge(from, handler);
    return true;
  }
}
