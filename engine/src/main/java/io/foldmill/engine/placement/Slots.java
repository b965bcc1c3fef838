package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Finds the entries of an array or a map that code names by a constant, and so uses as fields. */
final class Slots extends SourceInterpreter {
  private final CallGraph graph;
  private final Map<UserMethod, Analyzer<SourceValue>> analyses = new HashMap<>();

  Slots(CallGraph graph) {
    super(ASM9);
    this.graph = graph;
  }

  /** Returns, for each constant index or key, the accesses that name it or compute theirs. */
  List<Set<AbstractInsnNode>> among(Collection<AbstractInsnNode> accesses) {
    Map<Object, Set<AbstractInsnNode>> named = new HashMap<>();
    List<AbstractInsnNode> computed = new ArrayList<>();
    for (AbstractInsnNode access : accesses) {
      Object key = keyOf(access);
      (key == null ? computed : named.computeIfAbsent(key, unused -> new HashSet<>())).add(access);
    }
    List<Set<AbstractInsnNode>> slots = new ArrayList<>();
    for (Set<AbstractInsnNode> slot : named.values()) {
      if (!new Cell(slot, Set.of()).stores().isEmpty()) {
        slot.addAll(computed);
        slots.add(slot);
      }
    }
    return slots;
  }

  /** A constant stays one through the copy that {@code counts[0]++} makes of it. */
  @Override
  public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
    return value;
  }

  private @Nullable Object keyOf(AbstractInsnNode access) {
    UserMethod method = graph.methodOf(access);
    int operands = Cell.replacesAnElement(access) ? 2 : 1;
    if (access instanceof MethodInsnNode call) {
      operands = call.desc.startsWith("(Ljava/lang/Object;") ? Type.getArgumentCount(call.desc) : 0;
    }
    if (method == null || operands == 0) {
      return null;
    }
    Frame<SourceValue> frame =
        analysisOf(method).getFrames()[method.code.instructions.indexOf(access)];
    Set<AbstractInsnNode> sources = frame.getStack(frame.getStackSize() - operands).insns;
    return sources.size() == 1 ? constantOf(sources.iterator().next()) : null;
  }

  private Analyzer<SourceValue> analysisOf(UserMethod method) {
    return analyses.computeIfAbsent(method, unused -> method.analyze(new Analyzer<>(this)));
  }

  private static @Nullable Object constantOf(AbstractInsnNode source) {
    if (source instanceof LdcInsnNode constant) {
      return constant.cst;
    }
    if (source instanceof IntInsnNode number) {
      return number.operand;
    }
    int opcode = source.getOpcode();
    return opcode >= ICONST_0 && opcode <= ICONST_5 ? opcode - ICONST_0 : null;
  }
}
