package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds a partition that depends on an identity hash, as that of an enum, a class or an array is.
 * Each JVM draws its own, so workers would send one key to several reducers.
 */
final class KeyHash {
  private static final Names HASHERS = new Names("hash hashCode append reflectionHashCode");

  private final Program program;
  private final Types types;

  KeyHash(Scan scan) {
    this.program = scan.program;
    this.types = scan.types;
  }

  /** Returns why the partition of a key may differ between JVMs, or null. */
  @Nullable String findInstability(String keyClass, Collection<String> jobClasses) {
    if (program.isSubtype(keyClass, Enum.class)) {
      return "the hashCode of " + keyClass.replace('/', '.') + " differs between JVMs";
    }
    List<UserMethod> roots = new ArrayList<>();
    addNamed(keyClass, "hashCode", roots);
    for (String name : jobClasses) {
      addNamed(name, "getPartition", roots);
    }
    Reach reach = Reach.ofMethods(program, roots);
    boolean hashesObjects = false;
    UserMethod readsIdentity = null;
    for (UserMethod method : reach.running()) {
      for (AbstractInsnNode instruction : method.code.instructions) {
        if (hashesIdentity(instruction)) {
          return blame(method);
        }
        hashesObjects |= instruction instanceof MethodInsnNode call && HASHERS.include(call.name);
        readsIdentity = yieldsIdentity(instruction) ? method : readsIdentity;
      }
    }
    return hashesObjects && readsIdentity != null ? blame(readsIdentity) : null;
  }

  private static String blame(UserMethod method) {
    return method + " partitions by a hashCode that differs between JVMs";
  }

  private void addNamed(String className, String methodName, List<UserMethod> methods) {
    UserClass start = program.userClass(className);
    for (UserClass type : start == null ? List.<UserClass>of() : program.lineage(start)) {
      for (UserMethod method : type.methods) {
        if (method.code.name.equals(methodName)) {
          methods.add(method);
        }
      }
    }
  }

  private boolean hashesIdentity(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode record && record.name.equals("hashCode")) {
      for (Object component : record.bsmArgs) {
        if (component instanceof Handle field) {
          Type type = Type.getType(field.getDesc());
          if (type.getSort() == Type.ARRAY || hasIdentityHash(type)) {
            return true;
          }
        }
      }
    }
    if (!(instruction instanceof MethodInsnNode call)) {
      return false;
    }
    boolean ofArray = call.getPrevious() instanceof FieldInsnNode f && f.desc.startsWith("[");
    boolean inherited =
        call.getOpcode() == Opcodes.INVOKESPECIAL && call.owner.equals("java/lang/Object");
    return call.name.equals("identityHashCode")
        || call.name.equals("reflectionHashCode")
        || (call.name.equals("hashCode")
            && call.desc.equals("()I")
            && (ofArray || inherited || hasIdentityHash(Type.getObjectType(call.owner))));
  }

  /** Returns whether it yields an enum or a class, and the code takes more than its name. */
  private boolean yieldsIdentity(AbstractInsnNode instruction) {
    List<Type> yielded = List.of();
    if (instruction instanceof FieldInsnNode access && access.getOpcode() == Opcodes.GETFIELD) {
      UserField field = program.field(access);
      yielded = field == null ? List.of() : field.mentionedTypes();
    } else if (instruction instanceof MethodInsnNode call) {
      yielded = List.of(Type.getReturnType(call.desc));
    }
    AbstractInsnNode next = instruction.getNext();
    boolean onlyAsked =
        next instanceof MethodInsnNode use
            ? hasIdentityHash(Type.getObjectType(use.owner)) && !use.name.equals("hashCode")
            : next != null
                && (next.getOpcode() == Opcodes.IFNULL || next.getOpcode() == Opcodes.IFNONNULL);
    return !onlyAsked && yielded.stream().anyMatch(this::hasIdentityHash);
  }

  private boolean hasIdentityHash(Type type) {
    return types.is(type, Enum.class) || types.is(type, Class.class);
  }
}
