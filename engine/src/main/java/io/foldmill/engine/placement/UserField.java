package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A field of the user's. One object per scan. */
final class UserField {
  private static final Names UNREPEATABLE =
      new Names(
          "currentTimeMillis nanoTime now random randomUUID createTempDirectory createTempFile");

  final UserClass owner;
  final FieldNode code;

  UserField(UserClass owner, FieldNode code) {
    this.owner = owner;
    this.code = code;
  }

  /** Returns whether it has any of these access flags. */
  boolean is(int flags) {
    return (code.access & flags) != 0;
  }

  /** Returns whether a compiler or a coverage agent added it for its own use. */
  boolean isToolMade() {
    return code.name.startsWith("$")
        || code.name.startsWith("class$")
        || code.name.startsWith("__$")
        || code.name.startsWith("__cobertura");
  }

  Type type() {
    return Type.getType(code.desc);
  }

  /** Returns whether the statement that initializes it asks the clock or draws lots. */
  boolean startsUnrepeatably() {
    boolean unrepeatable = false;
    for (AbstractInsnNode step : initializer()) {
      if (step instanceof MethodInsnNode call) {
        boolean unseeded = call.owner.equals("java/util/Random") && call.desc.equals("()V");
        unrepeatable |= unseeded || UNREPEATABLE.include(call.name);
      } else if (step instanceof FieldInsnNode store && store.getOpcode() == Opcodes.PUTSTATIC) {
        if (store.name.equals(code.name)) {
          return unrepeatable;
        }
        unrepeatable = false;
      }
    }
    return false;
  }

  /** Returns whether it is final and holds an array of no elements. */
  boolean isEmptyArray() {
    AbstractInsnNode value = initialValue();
    return is(Opcodes.ACC_FINAL)
        && value != null
        && (value.getOpcode() == Opcodes.ANEWARRAY || value.getOpcode() == Opcodes.NEWARRAY)
        && value.getPrevious().getOpcode() == Opcodes.ICONST_0;
  }

  /** Returns the call that it stands for, if it starts as one object's method: format::parse. */
  @Nullable MethodInsnNode boundMethod() {
    MethodInsnNode call =
        initialValue() instanceof InvokeDynamicInsnNode site && Type.getArgumentCount(site.desc) > 0
            ? Lambda.callBehind(site)
            : null;
    return call != null && Reach.isVirtual(call) ? call : null;
  }

  private @Nullable AbstractInsnNode initialValue() {
    for (AbstractInsnNode step : initializer()) {
      if (step instanceof FieldInsnNode store
          && store.getOpcode() == Opcodes.PUTSTATIC
          && store.name.equals(code.name)) {
        return store.getPrevious();
      }
    }
    return null;
  }

  private InsnList initializer() {
    UserMethod initializer = owner.initializer();
    return initializer == null ? new InsnList() : initializer.code.instructions;
  }

  /** Returns the classes in its generic type, outermost first: Map, String, List for a multimap. */
  List<Type> mentionedTypes() {
    List<Type> types = new ArrayList<>();
    new SignatureReader(code.signature == null ? code.desc : code.signature)
        .acceptType(
            new SignatureVisitor(Opcodes.ASM9) {
              private String dimensions = "";

              @Override
              public SignatureVisitor visitArrayType() {
                dimensions += "[";
                return this;
              }

              @Override
              public void visitBaseType(char descriptor) {
                add(String.valueOf(descriptor));
              }

              @Override
              public void visitClassType(String name) {
                add(Type.getObjectType(name).getDescriptor());
              }

              private void add(String element) {
                for (int from = 0; from <= dimensions.length(); from++) {
                  types.add(Type.getType(dimensions.substring(from) + element));
                }
                dimensions = "";
              }
            });
    return types;
  }

  @Override
  public String toString() {
    return owner.type.getName() + "." + code.name;
  }
}
