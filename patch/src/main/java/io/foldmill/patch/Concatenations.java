package io.foldmill.patch;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns each {@code +} of strings into a method that uses a {@code StringBuilder}. The JVM would
 * generate classes for each at its first use, which no class-data archive can hold.
 */
final class Concatenations {
  private static final Type BUILDER = Type.getType(StringBuilder.class);
  private static final Type OBJECT = Type.getType(Object.class);

  // The marks in a recipe of StringConcatFactory.
  private static final String ARGUMENT = "\1";
  private static final String CONSTANT = "\2";

  private Concatenations() {}

  /** Says whether the class had any. */
  static boolean spellOut(ClassNode type) {
    List<MethodNode> methods = List.copyOf(type.methods);
    boolean isInterface = (type.access & ACC_INTERFACE) != 0;
    for (MethodNode method : methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode call
            && call.bsm.getName().equals("makeConcatWithConstants")) {
          MethodNode joiner = joiner("concat$" + type.methods.size(), call);
          type.methods.add(joiner);
          method.instructions.set(
              call,
              new MethodInsnNode(INVOKESTATIC, type.name, joiner.name, joiner.desc, isInterface));
        }
      }
    }
    return type.methods.size() > methods.size();
  }

  /** Private, so that the class's serial version stays. */
  private static MethodNode joiner(String name, InvokeDynamicInsnNode call) {
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    MethodNode joiner = new MethodNode(access, name, call.desc, null, null);
    GeneratorAdapter code = new GeneratorAdapter(joiner, access, name, call.desc);
    code.newInstance(BUILDER);
    code.dup();
    code.invokeConstructor(BUILDER, Method.getMethod("void <init>()"));
    int argument = 0;
    int constant = 1;
    for (String piece : ((String) call.bsmArgs[0]).split("(?=[\1\2])|(?<=[\1\2])")) {
      if (piece.equals(ARGUMENT)) {
        code.loadArg(argument);
        append(code, code.getArgumentTypes()[argument++]);
      } else {
        code.push(piece.equals(CONSTANT) ? (String) call.bsmArgs[constant++] : piece);
        append(code, Type.getType(String.class));
      }
    }
    code.invokeVirtual(BUILDER, Method.getMethod("String toString()"));
    code.returnValue();
    code.visitMaxs(3, Type.getArgumentsAndReturnSizes(call.desc) >> 2);
    return joiner;
  }

  private static void append(GeneratorAdapter code, Type piece) {
    Type parameter =
        switch (piece.getSort()) {
          case Type.BYTE, Type.SHORT -> Type.INT_TYPE;
          case Type.OBJECT, Type.ARRAY -> OBJECT;
          default -> piece;
        };
    code.invokeVirtual(BUILDER, new Method("append", BUILDER, new Type[] {parameter}));
  }
}
