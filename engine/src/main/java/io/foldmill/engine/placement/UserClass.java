package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A class of the user's: loaded but not initialized, with its bytecode. One object per scan. */
final class UserClass {
  final Class<?> type;
  final List<UserMethod> methods = new ArrayList<>();
  final List<UserField> fields = new ArrayList<>();

  UserClass(Class<?> type, ClassNode code) {
    this.type = type;
    for (MethodNode method : code.methods) {
      methods.add(new UserMethod(this, method));
    }
    for (FieldNode field : code.fields) {
      fields.add(new UserField(this, field));
    }
  }

  /** Returns a method that this very class declares. */
  @Nullable UserMethod method(String name, String descriptor) {
    for (UserMethod method : methods) {
      if (method.code.name.equals(name) && method.code.desc.equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  @Nullable UserMethod initializer() {
    return method("<clinit>", "()V");
  }
}
