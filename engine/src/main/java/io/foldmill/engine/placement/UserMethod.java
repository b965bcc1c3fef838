package io.foldmill.engine.placement;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** A method of the user's. One object per scan. */
final class UserMethod {
  final UserClass owner;
  final MethodNode code;
  private @Nullable ControlFlow flow;

  UserMethod(UserClass owner, MethodNode code) {
    this.owner = owner;
    this.code = code;
  }

  /** Returns whether it has any of these access flags. */
  boolean is(int flags) {
    return (code.access & flags) != 0;
  }

  ControlFlow flow() {
    if (flow == null) {
      flow = new ControlFlow(this);
    }
    return flow;
  }

  void analyze(Analyzer<?> analyzer) {
    try {
      analyzer.analyze(Type.getInternalName(owner.type), code);
    } catch (AnalyzerException e) {
      throw new IllegalStateException(this + " cannot be followed", e);
    }
  }

  @Override
  public String toString() {
    return owner.type.getName() + "." + code.name;
  }
}
