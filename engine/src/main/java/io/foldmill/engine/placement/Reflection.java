package io.foldmill.engine.placement;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Recognizes the library calls through which code runs that no instruction names. */
final class Reflection {
  private Reflection() {}

  static boolean instantiates(MethodInsnNode call) {
    return call.name.equals("newInstance") || call.name.equals("getInstances");
  }

  static boolean runsUnknownCode(Program program, MethodInsnNode call) {
    return switch (call.owner) {
      case "java/util/ServiceLoader", "javax/script/ScriptEngineManager" -> true;
      case "java/lang/reflect/Method" -> call.name.equals("invoke");
      case "java/lang/reflect/Field" -> call.name.equals("set") || call.name.equals("get");
      case "java/lang/invoke/MethodHandle" -> call.name.startsWith("invoke");
      default -> call.name.equals("defineClass") || deserializesPlugIn(program, call);
    };
  }

  static boolean loadsByName(Program program, MethodInsnNode call) {
    return switch (call.name) {
      case "forName" -> call.owner.equals("java/lang/Class");
      case "loadClass" -> program.isSubtype(call.owner, ClassLoader.class);
      case "getClassByName", "getClassByNameOrNull" ->
          program.isSubtype(call.owner, Configuration.class);
      default -> false;
    };
  }

  /**
   * Returns the constant names that a call may load, or null if it may load any. A name that comes
   * straight from a setting adds nothing: the scan starts from every class that a setting names.
   */
  static @Nullable List<String> namesLoaded(
      Program program, UserMethod caller, MethodInsnNode call) {
    int index = caller.code.instructions.indexOf(call);
    Frame<SourceValue> frame = index < 0 ? null : frames(caller)[index];
    if (frame == null || !call.desc.startsWith("(Ljava/lang/String;")) {
      return null;
    }
    List<String> names = new ArrayList<>();
    SourceValue name = frame.getStack(frame.getStackSize() - Type.getArgumentCount(call.desc));
    for (AbstractInsnNode source : name.insns) {
      if (source instanceof LdcInsnNode constant && constant.cst instanceof String text) {
        names.add(text.replace('.', '/'));
      } else if (source instanceof MethodInsnNode getter
          && program.isSubtype(getter.owner, Configuration.class)) {
        if (getter.getPrevious() instanceof LdcInsnNode fallback
            && fallback.cst instanceof String text) {
          names.add(text.replace('.', '/'));
        }
      } else {
        return null;
      }
    }
    return name.insns.isEmpty() ? null : names;
  }

  /** A deserialized object of an abstract type of the user's may be of any class. */
  private static boolean deserializesPlugIn(Program program, MethodInsnNode call) {
    if (!call.name.equals("readObject") || !(call.getNext() instanceof TypeInsnNode cast)) {
      return false;
    }
    Class<?> type = program.userType(cast.desc);
    return type != null && Modifier.isAbstract(type.getModifiers());
  }

  private static Frame<SourceValue>[] frames(UserMethod method) {
    SourceInterpreter throughLocals =
        new SourceInterpreter(Opcodes.ASM9) {
          @Override
          public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
            return value.insns.isEmpty() ? super.copyOperation(instruction, value) : value;
          }
        };
    try {
      return new Analyzer<>(throughLocals)
          .analyze(Type.getInternalName(method.owner.type), method.code);
    } catch (AnalyzerException e) {
      throw new IllegalStateException(method + " cannot be followed", e);
    }
  }
}
