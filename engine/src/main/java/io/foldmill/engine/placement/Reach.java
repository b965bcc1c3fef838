package io.foldmill.engine.placement;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * The user's methods that can run, found by rapid type analysis: a virtual call leads only to
 * classes that reachable code instantiates. What runs only during class initialization is kept
 * apart, because the JVM runs that once and under a lock.
 */
final class Reach {
  /** Bounds the time spent on a huge jar. */
  private static final int MAX_CLASSES = 1000;

  /** Past a blind spot the place is settled, and reading on only tells if retries are safe. */
  private static final int MAX_CLASSES_WHEN_BLIND = 40;

  /** A class constant that is handed to one of these is never instantiated. */
  private static final Set<String> NAME_ONLY =
      Set.of(
          "getLogger",
          "getLog",
          "getName",
          "getSimpleName",
          "getCanonicalName",
          "getClassLoader",
          "getResource",
          "getResourceAsStream",
          "desiredAssertionStatus");

  /** A method as an object of one class has it. */
  record Target(UserClass receiver, UserMethod method) {}

  /** The site is the call itself, or the making of a lambda that stands for it. */
  private record Call(UserMethod caller, AbstractInsnNode site, MethodInsnNode callee) {}

  private final Program program;
  private final Set<UserMethod> running = new LinkedHashSet<>();
  private final Set<UserMethod> all = new LinkedHashSet<>();
  private final Deque<UserMethod> unread = new ArrayDeque<>();
  private final Set<UserClass> initialized = new HashSet<>();
  private final Set<UserClass> instantiated = new HashSet<>();
  private final Set<UserClass> madeByInitializers = new HashSet<>();
  private final Map<String, List<Target>> targetsByName = new HashMap<>();
  private final Map<String, List<Call>> callsByName = new HashMap<>();
  private final CallGraph graph = new CallGraph(running);
  private final List<Lambda> lambdas = new ArrayList<>();
  private boolean instantiatesByReflection;
  private @Nullable String blindSpot;

  private Reach(Program program) {
    this.program = program;
  }

  /** Returns what can run once Hadoop has made an object of each of these classes. */
  static Reach ofClasses(Program program, Collection<String> names) {
    Reach reach = new Reach(program);
    for (String name : names) {
      reach.instantiateByReflection(program.userClass(name));
    }
    return reach.explore();
  }

  /** Returns what can run once these methods do. */
  static Reach ofMethods(Program program, Collection<UserMethod> methods) {
    Reach reach = new Reach(program);
    for (UserMethod method : methods) {
      reach.add(method, true);
    }
    return reach.explore();
  }

  /** Returns the methods that can run outside class initialization. */
  Set<UserMethod> running() {
    return running;
  }

  /** Returns the methods that can run, class initialization included. */
  Set<UserMethod> all() {
    return all;
  }

  CallGraph graph() {
    return graph;
  }

  List<Lambda> lambdas() {
    return lambdas;
  }

  /** Returns whether an object of this class may sit in a static field from the start. */
  boolean isMadeByInitializer(UserClass type) {
    return madeByInitializers.contains(type);
  }

  /** Returns why more code may run than was found, or null. */
  @Nullable String blindSpot() {
    return blindSpot;
  }

  /** Returns whether all the code that was found was also read. */
  boolean isComplete() {
    return unread.isEmpty();
  }

  /** Returns where a virtual call may lead, among the instantiated classes. */
  List<Target> targetsOf(MethodInsnNode call) {
    List<Target> targets = new ArrayList<>();
    for (Target target : targetsByName.getOrDefault(call.name, List.of())) {
      if (leadsTo(call, target)) {
        targets.add(target);
      }
    }
    return targets;
  }

  static boolean isVirtual(MethodInsnNode call) {
    return call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
  }

  private Reach explore() {
    int before = program.userClasses().size();
    while (!unread.isEmpty()) {
      int limit = blindSpot == null ? MAX_CLASSES : MAX_CLASSES_WHEN_BLIND;
      if (program.userClasses().size() - before > limit) {
        blind("its tasks reach more than " + MAX_CLASSES + " classes, too many to check");
        return this;
      }
      read(unread.remove());
    }
    for (Lambda lambda : lambdas) {
      linkCallsTo(lambda);
    }
    if (instantiatesByReflection) {
      findUnansweredCall();
    }
    return this;
  }

  private void read(UserMethod method) {
    if (method.is(Opcodes.ACC_NATIVE)) {
      blind(method + " is native code, which cannot be checked");
    }
    for (AbstractInsnNode instruction : method.code.instructions) {
      if (instruction instanceof MethodInsnNode call) {
        readCall(new Call(method, call, call));
      } else if (instruction instanceof FieldInsnNode access) {
        UserField field = program.field(access);
        if (field != null && field.is(Opcodes.ACC_STATIC)) {
          initialize(field.owner);
        }
      } else if (instruction instanceof TypeInsnNode type) {
        readType(method, type);
      } else if (instruction instanceof LdcInsnNode constant) {
        readConstant(constant);
      } else if (instruction instanceof InvokeDynamicInsnNode site) {
        readLambda(method, site);
      }
    }
  }

  private void readCall(Call call) {
    MethodInsnNode callee = call.callee();
    UserMethod declared = program.method(callee.owner, callee.name, callee.desc);
    if (declared == null) {
      readLibraryCall(call.caller(), callee);
    } else {
      initialize(declared.owner);
      link(call, declared);
    }
    if (isVirtual(callee)) {
      listIn(callsByName, callee.name).add(call);
      for (Target target : targetsOf(callee)) {
        link(call, target.method());
      }
    }
  }

  private void readLibraryCall(UserMethod caller, MethodInsnNode call) {
    instantiatesByReflection |= Reflection.instantiates(call);
    if (Reflection.runsUnknownCode(program, call)) {
      blind(caller + " runs code that it finds by name");
    } else if (Reflection.loadsByName(program, call)) {
      List<String> names = Reflection.namesLoaded(program, caller, call);
      if (names == null) {
        blind(caller + " loads classes by name");
      } else {
        for (String name : names) {
          instantiateByReflection(program.userClass(name));
        }
      }
    }
  }

  private void readType(UserMethod method, TypeInsnNode instruction) {
    if (instruction.getOpcode() == Opcodes.NEW) {
      instantiate(method, program.userClass(instruction.desc));
    } else if (instruction.getOpcode() == Opcodes.CHECKCAST) {
      // No setting names the keys and values that a sequence file holds, but the mapper casts them.
      Class<?> type = program.userType(instruction.desc);
      if (type != null && Writable.class.isAssignableFrom(type)) {
        instantiateByReflection(program.userClass(instruction.desc));
      }
    }
  }

  /** A class constant may go to a factory or a data binder, which also calls its accessors. */
  private void readConstant(LdcInsnNode constant) {
    if (!(constant.cst instanceof Type named)
        || named.getSort() != Type.OBJECT
        || (constant.getNext() instanceof MethodInsnNode use && NAME_ONLY.contains(use.name))) {
      return;
    }
    UserClass type = program.userClass(named.getInternalName());
    if (type != null && !type.type.isEnum()) {
      instantiateByReflection(type);
      for (UserMethod method : type.methods) {
        boolean accessor = method.code.name.startsWith("get") || method.code.name.startsWith("set");
        if (accessor && !method.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) {
          add(method, true);
        }
      }
    }
  }

  private void readLambda(UserMethod maker, InvokeDynamicInsnNode site) {
    MethodInsnNode call = Lambda.callBehind(site);
    if (call == null) {
      return;
    }
    if (call.name.equals("<init>")) {
      instantiate(maker, program.userClass(call.owner));
    }
    readCall(new Call(maker, site, call));
    UserMethod body = program.method(call.owner, call.name, call.desc);
    // A lambda that an initializer makes may be kept for the tasks, unless it is a loop's body.
    boolean loop = site.getNext() instanceof MethodInsnNode use && use.name.startsWith("forEach");
    if (body != null) {
      lambdas.add(new Lambda(site, body));
      add(body, !loop);
    }
  }

  private void instantiateByReflection(@Nullable UserClass type) {
    if (type != null && !Modifier.isAbstract(type.type.getModifiers())) {
      add(type.method("<init>", "()V"), true);
      instantiate(type);
    }
  }

  private void instantiate(UserMethod maker, @Nullable UserClass type) {
    if (type != null) {
      if (!running.contains(maker)) {
        madeByInitializers.add(type);
      }
      instantiate(type);
      for (UserClass parent : program.lineage(type)) {
        for (UserMethod method : parent.methods) {
          if (Callbacks.mayDrive(method)) {
            add(method, true);
          }
        }
      }
    }
  }

  private void instantiate(UserClass type) {
    if (!instantiated.add(type)) {
      return;
    }
    initialize(type);
    Callbacks callbacks = new Callbacks(type);
    for (UserClass parent : program.lineage(type)) {
      for (UserMethod method : parent.methods) {
        if (!method.is(Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT)
            && !method.code.name.equals("<init>")
            && method.equals(program.method(type, method.code.name, method.code.desc))) {
          offer(new Target(type, method));
          if (callbacks.include(method)) {
            add(method, true);
          }
        }
      }
    }
  }

  private void offer(Target target) {
    String name = target.method().code.name;
    listIn(targetsByName, name).add(target);
    for (Call call : callsByName.getOrDefault(name, List.of())) {
      if (leadsTo(call.callee(), target)) {
        link(call, target.method());
      }
    }
  }

  private boolean leadsTo(MethodInsnNode call, Target target) {
    if (!call.desc.equals(target.method().code.desc)) {
      return false;
    }
    Class<?> owner = program.load(call.owner);
    return owner != null && owner.isAssignableFrom(target.receiver().type);
  }

  private void initialize(UserClass type) {
    if (initialized.add(type)) {
      for (UserClass parent : program.lineage(type)) {
        add(parent.initializer(), false);
      }
    }
  }

  private void link(Call call, UserMethod target) {
    graph.add(call.caller(), call.site(), target);
    add(target, running.contains(call.caller()));
  }

  private void linkCallsTo(Lambda lambda) {
    for (Call call : callsByName.getOrDefault(lambda.site().name, List.of())) {
      if (lambda.answers(program, call.callee())) {
        graph.add(call.caller(), call.site(), lambda.body());
      }
    }
  }

  /** A method is read again when it turns out to run outside class initialization too. */
  private void add(@Nullable UserMethod method, boolean afterInitialization) {
    if (method != null) {
      boolean found = all.add(method);
      boolean promoted = afterInitialization && running.add(method);
      if (found || promoted) {
        unread.add(method);
      }
    }
  }

  /** An abstract method with no known body, where objects come from reflection, is a plug-in's. */
  private void findUnansweredCall() {
    for (UserMethod method : running) {
      if (method.is(Opcodes.ACC_ABSTRACT) && !isAnswered(method)) {
        blind("its tasks load a plug-in for " + method + " by name");
      }
    }
  }

  private boolean isAnswered(UserMethod method) {
    String owner = Type.getInternalName(method.owner.type);
    MethodInsnNode call =
        new MethodInsnNode(Opcodes.INVOKEVIRTUAL, owner, method.code.name, method.code.desc);
    return !targetsOf(call).isEmpty()
        || lambdas.stream().anyMatch(lambda -> lambda.answers(program, call));
  }

  private void blind(String reason) {
    if (blindSpot == null) {
      blindSpot = reason;
    }
  }

  private static <T> List<T> listIn(Map<String, List<T>> lists, String key) {
    List<T> list = lists.get(key);
    if (list == null) {
      list = new ArrayList<>();
      lists.put(key, list);
    }
    return list;
  }
}
