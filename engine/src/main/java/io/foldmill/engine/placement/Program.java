package io.foldmill.engine.placement;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * The classes of one job, read as they are asked for. None is initialized, so no user code runs.
 * Names are internal ones, with slashes.
 */
final class Program {
  private final ClassLoader loader;
  private final Map<String, Optional<Class<?>>> loaded = new HashMap<>();
  private final Map<String, Optional<UserClass>> classified = new HashMap<>();
  private final Map<Class<?>, UserClass> read = new LinkedHashMap<>();
  private final Map<UserClass, List<UserClass>> lineages = new HashMap<>();

  Program(ClassLoader loader) {
    this.loader = loader;
  }

  /** Returns null for a class that is missing, as an optional dependency may be. */
  @Nullable Class<?> load(String name) {
    Optional<Class<?>> type = loaded.get(name);
    if (type == null) {
      try {
        type = Optional.of(Class.forName(name.replace('/', '.'), false, loader));
      } catch (ClassNotFoundException | LinkageError e) {
        type = Optional.empty();
      }
      loaded.put(name, type);
    }
    return type.orElse(null);
  }

  boolean isSubtype(String name, Class<?> parent) {
    Class<?> type = load(name);
    return type != null && parent.isAssignableFrom(type);
  }

  /** Returns whether a variable of one type may hold an object of the other. */
  boolean areRelated(String one, String other) {
    Class<?> first = load(one);
    Class<?> second = load(other);
    return first != null
        && second != null
        && (first.isAssignableFrom(second) || second.isAssignableFrom(first));
  }

  /** Returns the class if it is there and is the user's, without reading it. */
  @Nullable Class<?> userType(String name) {
    Class<?> type = Libraries.ownName(name) ? null : load(name);
    return type == null || Libraries.own(type) ? null : type;
  }

  /** Returns the class and its code, if it is there and is the user's. */
  @Nullable UserClass userClass(String name) {
    Optional<UserClass> known = classified.get(name);
    if (known == null) {
      Class<?> type = userType(name);
      known = type == null ? Optional.empty() : Optional.of(read(type));
      classified.put(name, known);
    }
    return known.orElse(null);
  }

  /** Returns the classes that were read so far. */
  Collection<UserClass> userClasses() {
    return read.values();
  }

  /** Returns the class and the user's among its supertypes, in the order in which members hide. */
  List<UserClass> lineage(UserClass start) {
    List<UserClass> lineage = lineages.get(start);
    if (lineage == null) {
      lineage = new ArrayList<>();
      for (Class<?> type : supertypes(start.type)) {
        if (!Libraries.own(type)) {
          lineage.add(read(type));
        }
      }
      lineages.put(start, lineage);
    }
    return lineage;
  }

  /** Returns the type, its superclasses and then its interfaces. */
  static Set<Class<?>> supertypes(Class<?> start) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> type = start; type != null; type = type.getSuperclass()) {
      types.add(type);
    }
    for (int i = 0; i < types.size(); i++) {
      types.addAll(List.of(types.get(i).getInterfaces()));
    }
    return new LinkedHashSet<>(types);
  }

  /** Returns the user's method that the class declares or inherits, one with a body if possible. */
  @Nullable UserMethod method(String owner, String name, String descriptor) {
    UserClass start = userClass(owner);
    return start == null ? null : method(start, name, descriptor);
  }

  @Nullable UserMethod method(UserClass start, String name, String descriptor) {
    UserMethod bodiless = null;
    for (UserClass type : lineage(start)) {
      UserMethod method = type.method(name, descriptor);
      if (method != null && !method.is(Opcodes.ACC_ABSTRACT)) {
        return method;
      }
      bodiless = bodiless == null ? method : bodiless;
    }
    return bodiless;
  }

  /** Returns the field behind an instruction, if it is the user's. */
  @Nullable UserField field(FieldInsnNode access) {
    UserClass start = userClass(access.owner);
    if (start != null) {
      for (UserClass type : lineage(start)) {
        for (UserField field : type.fields) {
          if (field.code.name.equals(access.name)) {
            return field;
          }
        }
      }
    }
    return null;
  }

  /**
   * Returns the reads that an access to a field of an enum's object implies. The object is one of
   * the constants, however the code came by it.
   */
  List<FieldInsnNode> constantsBehind(FieldInsnNode access) {
    List<FieldInsnNode> constants = new ArrayList<>();
    boolean ofObject = access.getOpcode() >= Opcodes.GETFIELD;
    UserClass owner = ofObject ? userClass(access.owner) : null;
    for (UserField field : owner == null ? List.<UserField>of() : owner.fields) {
      if (field.is(Opcodes.ACC_ENUM)) {
        constants.add(
            new FieldInsnNode(Opcodes.GETSTATIC, access.owner, field.code.name, field.code.desc));
      }
    }
    return constants;
  }

  private UserClass read(Class<?> type) {
    UserClass known = read.get(type);
    if (known != null) {
      return known;
    }
    String resource = "/".concat(Type.getInternalName(type)).concat(".class");
    try (InputStream in = type.getResourceAsStream(resource)) {
      if (in == null) {
        throw new IOException(type.getName() + " has no class file");
      }
      ClassNode code = new ClassNode();
      new ClassReader(in.readAllBytes())
          .accept(code, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      UserClass fresh = new UserClass(type, code);
      read.put(type, fresh);
      return fresh;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
