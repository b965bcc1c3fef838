package io.foldmill.engine.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;

/**
 * Where the object in a static field can get to, through locals, fields, arguments, results and
 * containers. It errs towards "anywhere": all objects of a class share one holder per field, all
 * calls of a method one per parameter, and all containers one per element type.
 */
final class Aliases {
  private final Program program;
  private final Types types;
  private final Map<UserField, Holder> fields = new HashMap<>();
  private final Map<UserMethod, List<Holder>> resultsAndParameters = new HashMap<>();
  private final Map<Type, Holder> elements = new HashMap<>();
  private final Map<UserField, Set<Holder>> followed = new HashMap<>();

  private Aliases(Program program, Types types) {
    this.program = program;
    this.types = types;
  }

  static Aliases in(Program program, Types types, Reach reach) {
    Aliases aliases = new Aliases(program, types);
    CallEffects calls = new CallEffects(program, types, reach, aliases);
    for (UserMethod method : reach.running()) {
      method.analyze(new Analyzer<>(new AliasInterpreter(program, types, aliases, calls, method)));
    }
    for (Lambda lambda : reach.lambdas()) {
      aliases.feedElementsTo(lambda);
    }
    return aliases;
  }

  /** Returns every holder in which the field's object, or a part of it, may turn up. */
  Set<Holder> of(UserField field) {
    Set<Holder> known = followed.get(field);
    if (known == null) {
      known = follow(field);
      followed.put(field, known);
    }
    return known;
  }

  private Set<Holder> follow(UserField field) {
    Set<Holder> reached = new HashSet<>();
    Set<Type> stored = new HashSet<>();
    Deque<Holder> next = new ArrayDeque<>(List.of(field(field)));
    while (!next.isEmpty()) {
      Holder holder = next.remove();
      if (reached.add(holder)) {
        next.addAll(holder.successors);
        Set<Type> contents = new HashSet<>(holder.storedAs);
        if (holder.spread) {
          addElementTypes(field, contents, new HashSet<>());
        }
        for (Type type : contents) {
          if (stored.add(type)) {
            next.addAll(elementsLike(type));
          }
        }
      }
    }
    return reached;
  }

  /** Returns the holders of a field that holds an array or a library's object, and else nothing. */
  Set<Holder> ofLibraryObjectIn(FieldInsnNode access) {
    UserField field = program.field(access);
    return field == null || program.userType(field.type().getInternalName()) != null
        ? Set.of()
        : of(field);
  }

  Holder field(UserField field) {
    return holderIn(fields, field);
  }

  /** Returns the holder of all that comes out of containers and arrays under this type. */
  Holder elements(Type type) {
    return holderIn(elements, type);
  }

  Holder result(UserMethod method) {
    return parameter(method, -1);
  }

  /** The receiver, if there is one, is parameter 0. */
  Holder parameter(UserMethod method, int position) {
    List<Holder> holders = resultsAndParameters.get(method);
    if (holders == null) {
      holders = new ArrayList<>();
      resultsAndParameters.put(method, holders);
    }
    while (holders.size() <= position + 1) {
      holders.add(new Holder());
    }
    return holders.get(position + 1);
  }

  /** A library calls a lambda with the elements of some container. */
  private void feedElementsTo(Lambda lambda) {
    UserMethod body = lambda.body();
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(body.code.desc)));
    if (!body.is(Opcodes.ACC_STATIC)) {
      parameters.add(0, Type.getType(body.owner.type));
    }
    int first = body.code.name.equals("<init>") ? 1 : 0; // A constructor's own object is new.
    for (int i = first + lambda.captured(); i < parameters.size(); i++) {
      if (parameters.get(i).getSort() >= Type.ARRAY) {
        elements(parameters.get(i)).successors.add(parameter(body, i));
      }
    }
  }

  private List<Holder> elementsLike(Type stored) {
    List<Holder> like = new ArrayList<>();
    for (Map.Entry<Type, Holder> entry : elements.entrySet()) {
      if (program.areRelated(stored.getInternalName(), entry.getKey().getInternalName())) {
        like.add(entry.getValue());
      }
    }
    return like;
  }

  /** Adds the types of the changeable things that the containers within a field may hold. */
  private void addElementTypes(UserField field, Set<Type> found, Set<UserClass> seen) {
    if (field.code.signature == null && types.isContainer(field.type())) {
      found.add(Type.getType(Object.class));
    }
    List<Type> mentioned = field.mentionedTypes();
    for (int i = 0; i < mentioned.size(); i++) {
      Type type = mentioned.get(i);
      if (types.isValue(type)) {
        continue;
      }
      if (i > 0) {
        found.add(type);
      }
      UserClass inner = program.userClass(type.getInternalName());
      if (inner != null && seen.add(inner)) {
        for (UserField part : inner.fields) {
          if (!part.is(Opcodes.ACC_STATIC)) {
            addElementTypes(part, found, seen);
          }
        }
      }
    }
  }

  private static <K> Holder holderIn(Map<K, Holder> holders, K key) {
    Holder holder = holders.get(key);
    if (holder == null) {
      holder = new Holder();
      holders.put(key, holder);
    }
    return holder;
  }
}
