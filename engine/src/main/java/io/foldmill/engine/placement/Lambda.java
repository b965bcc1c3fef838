package io.foldmill.engine.placement;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A lambda or a method reference whose body is the user's. */
record Lambda(InvokeDynamicInsnNode site, UserMethod body) {
  /** Returns the call that a lambda stands for, or null if the instruction makes no lambda. */
  static @Nullable MethodInsnNode callBehind(InvokeDynamicInsnNode site) {
    if (!site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      return null;
    }
    Handle target = (Handle) site.bsmArgs[1];
    int opcode =
        switch (target.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new CallBehind(opcode, target, site);
  }

  /** Returns where an instruction runs. A method reference runs in the call that is given it. */
  static AbstractInsnNode placeOf(AbstractInsnNode instruction) {
    return instruction instanceof CallBehind call && call.site.getNext() instanceof MethodInsnNode
        ? call.site
        : instruction;
  }

  /** Returns whether a call is a method reference whose interface passes the result on. */
  static boolean passesResultOn(MethodInsnNode instruction) {
    return instruction instanceof CallBehind call
        && ((Type) call.site.bsmArgs[0]).getReturnType().getSort() != Type.VOID;
  }

  /** Returns how many of the body's first parameters are captured values. */
  int captured() {
    return Type.getArgumentCount(site.desc);
  }

  /** Returns the interface that it implements. */
  String type() {
    return Type.getReturnType(site.desc).getInternalName();
  }

  boolean answers(Program program, MethodInsnNode call) {
    return call.name.equals(site.name) && program.areRelated(call.owner, type());
  }

  private static final class CallBehind extends MethodInsnNode {
    private final InvokeDynamicInsnNode site;

    CallBehind(int opcode, Handle target, InvokeDynamicInsnNode site) {
      super(opcode, target.getOwner(), target.getName(), target.getDesc());
      this.site = site;
    }
  }
}
