package io.foldmill.engine.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Which instruction of a method may follow which, and where their operands come from. */
final class ControlFlow extends Analyzer<SourceValue> {
  private final InsnList code;
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> successors = new HashMap<>();

  /** The same, if a loop ends only after a turn. */
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> successorsIfLoopsRun = new HashMap<>();

  /** The jump back that ends each loop. */
  private final List<JumpInsnNode> loops = new ArrayList<>();

  ControlFlow(UserMethod method) {
    super(new ThroughCopies());
    this.code = method.code.instructions;
    method.analyze(this);
    successors.forEach((from, to) -> successorsIfLoopsRun.put(from, new HashSet<>(to)));
    for (AbstractInsnNode at : code) {
      if (at instanceof JumpInsnNode jump && code.indexOf(jump.label) < code.indexOf(jump)) {
        loops.add(jump);
        if (jump.getOpcode() == Opcodes.GOTO) { // Otherwise its test is at the end already.
          moveTestToTheEnd(jump);
        }
      }
    }
  }

  /** Returns the instructions that a start leads to, over the steps that are open. */
  Set<AbstractInsnNode> from(
      AbstractInsnNode start,
      boolean loopsRun,
      BiPredicate<AbstractInsnNode, AbstractInsnNode> isOpen) {
    Set<AbstractInsnNode> reached = new HashSet<>(List.of(start));
    for (Deque<AbstractInsnNode> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
      AbstractInsnNode from = open.remove();
      for (AbstractInsnNode to :
          (loopsRun ? successorsIfLoopsRun : successors).getOrDefault(from, Set.of())) {
        if (isOpen.test(from, to) && reached.add(to)) {
          open.add(to);
        }
      }
    }
    return reached;
  }

  boolean isInALoop(AbstractInsnNode instruction) {
    return loops.stream().anyMatch(loop -> encloses(loop, instruction));
  }

  /** Returns the jumps that end the innermost loop around an instruction. */
  List<JumpInsnNode> testsOfLoopAround(AbstractInsnNode instruction) {
    return testsOf(
        loops.stream().filter(loop -> encloses(loop, instruction)).findFirst().orElseThrow());
  }

  /** Returns the instructions that may have made an operand. The last one has depth 1. */
  Set<AbstractInsnNode> sourcesOf(AbstractInsnNode instruction, int depth) {
    Frame<SourceValue> frame = getFrames()[code.indexOf(instruction)];
    return frame.getStack(frame.getStackSize() - depth).insns;
  }

  /** Returns the one instruction that made an operand, or null if there are several. */
  @Nullable AbstractInsnNode sourceOf(AbstractInsnNode instruction, int depth) {
    Set<AbstractInsnNode> sources = sourcesOf(instruction, depth);
    return sources.size() == 1 ? sources.iterator().next() : null;
  }

  static boolean returns(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }

  private void moveTestToTheEnd(JumpInsnNode loop) {
    for (JumpInsnNode test : testsOf(loop)) {
      successorsIn(successorsIfLoopsRun, test).remove(test.label);
      successorsIn(successorsIfLoopsRun, loop).add(test.label);
    }
  }

  /** A loop's test is its first jump, if that leaves it, and any other to the same place. */
  private List<JumpInsnNode> testsOf(JumpInsnNode loop) {
    List<JumpInsnNode> jumps = new ArrayList<>();
    for (AbstractInsnNode at = loop.label; at != loop; at = at.getNext()) {
      if (at instanceof JumpInsnNode jump && jump.getOpcode() != Opcodes.GOTO) {
        jumps.add(jump);
      }
    }
    return jumps.stream()
        .filter(jump -> jump.label == jumps.get(0).label && !encloses(loop, jump.label))
        .toList();
  }

  private boolean encloses(JumpInsnNode loop, AbstractInsnNode instruction) {
    int at = code.indexOf(instruction);
    return code.indexOf(loop.label) <= at && at <= code.indexOf(loop);
  }

  private static Set<AbstractInsnNode> successorsIn(
      Map<AbstractInsnNode, Set<AbstractInsnNode>> steps, AbstractInsnNode instruction) {
    return steps.computeIfAbsent(instruction, unused -> new HashSet<>());
  }

  @Override
  protected void newControlFlowEdge(int from, int to) {
    successorsIn(successors, code.get(from)).add(code.get(to));
  }

  @Override
  protected boolean newControlFlowExceptionEdge(int from, int handler) {
    newControlFlowEdge(from, handler);
    return true;
  }

  /** A value keeps its source through variables, casts and the copy that {@code n[0]++} makes. */
  private static final class ThroughCopies extends SourceInterpreter {
    ThroughCopies() {
      super(ASM9);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      return instruction.getOpcode() == CHECKCAST
          ? value
          : super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      return new SourceValue(type.getSize(), new VarInsnNode(type.getOpcode(ILOAD), local));
    }
  }
}
