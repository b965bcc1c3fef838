package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;

/** The user's static fields that a body of code uses, and how. */
final class Statics {
  private final Map<UserField, StaticUse> uses = new LinkedHashMap<>();

  Statics(Program program, Types types, Reach reach) {
    for (UserMethod method : reach.running()) {
      for (AbstractInsnNode instruction : method.code.instructions) {
        if (instruction instanceof FieldInsnNode access) {
          note(program, types, access);
          for (FieldInsnNode constant : program.constantsBehind(access)) {
            note(program, types, constant);
          }
        }
      }
    }
    Aliases aliases = null;
    for (StaticUse use : uses.values()) {
      if (use.holdsChangeableObject()) {
        aliases = aliases == null ? Aliases.in(program, types, reach) : aliases;
        use.follow(aliases, reach);
      }
    }
  }

  private void note(Program program, Types types, FieldInsnNode access) {
    UserField field = accessedBy(program, access);
    if (field != null) {
      StaticUse use = uses.getOrDefault(field, new StaticUse(field, types));
      use.add(access);
      uses.put(field, use);
    }
  }

  /** Returns the user's static field that an instruction reads or writes, if it does. */
  static @Nullable UserField accessedBy(Program program, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode != Opcodes.GETSTATIC && opcode != Opcodes.PUTSTATIC) {
      return null;
    }
    UserField field = program.field((FieldInsnNode) instruction);
    return field == null || field.isToolMade() ? null : field;
  }

  @Nullable StaticUse of(UserField field) {
    return uses.get(field);
  }

  List<StaticUse> changed() {
    List<StaticUse> changed = new ArrayList<>();
    for (StaticUse use : uses.values()) {
      if (use.changes()) {
        changed.add(use);
      }
    }
    return changed;
  }
}
