package io.foldmill.engine.placement;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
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
    return new MethodInsnNode(opcode, target.getOwner(), target.getName(), target.getDesc());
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
}
