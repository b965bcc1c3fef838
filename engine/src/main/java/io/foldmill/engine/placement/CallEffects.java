package io.foldmill.engine.placement;

import static io.foldmill.engine.placement.Alias.sourcesOf;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Notes what a call does to its operands: the receiver, if it has one, and then the arguments. */
final class CallEffects {
  private static final Names FUNCTIONS =
      new Names(
          """
          java/util/function/ java/util/Comparator java/lang/Runnable java/util/concurrent/Callable
          """);

  private final Program program;
  private final Reach reach;
  private final Aliases aliases;
  private final LibraryCalls library;

  CallEffects(Program program, Types types, Reach reach, Aliases aliases) {
    this.program = program;
    this.reach = reach;
    this.aliases = aliases;
    this.library = new LibraryCalls(types);
  }

  static void read(BasicValue value, AbstractInsnNode access) {
    for (Holder source : sourcesOf(value)) {
      source.accesses.add(access);
    }
  }

  static void change(BasicValue value, AbstractInsnNode access) {
    for (Holder source : sourcesOf(value)) {
      source.accesses.add(access);
      source.changed = true;
    }
  }

  static void show(BasicValue value, AbstractInsnNode call) {
    for (Holder source : sourcesOf(value)) {
      source.shownTo.add(call);
    }
  }

  private static void handOver(BasicValue value, AbstractInsnNode call) {
    for (Holder source : sourcesOf(value)) {
      source.handedTo.add(call);
    }
  }

  static void pass(BasicValue value, Holder target) {
    for (Holder source : sourcesOf(value)) {
      source.successors.add(target);
    }
  }

  /** Notes that a value goes into a container. One of unknown type is taken for an element. */
  static void store(BasicValue value) {
    for (Holder source : sourcesOf(value)) {
      if (Types.isObject(value.getType())) {
        source.spread = true;
      } else {
        source.storedAs.add(value.getType());
      }
    }
  }

  /** Returns where the result may come from. The last operands may be missing. */
  Set<Holder> apply(MethodInsnNode call, List<? extends BasicValue> operands) {
    Set<Holder> result = new HashSet<>();
    UserMethod declared = program.method(call.owner, call.name, call.desc);
    boolean answered = Reach.isVirtual(call) && dispatch(call, declared != null, operands, result);
    if (declared == null) {
      applyLibrary(call, operands, result);
    } else if (!declared.is(Opcodes.ACC_ABSTRACT)) {
      enter(declared, operands, 0, result);
      for (BasicValue operand : operands) {
        handOver(operand, call);
      }
    } else if (!answered) {
      change(operands.get(0), call); // Its class is one that only the driver knows.
    }
    if (declared == null ? FUNCTIONS.include(call.owner) : declared.is(Opcodes.ACC_ABSTRACT)) {
      for (Holder source : Reach.isVirtual(call) ? sourcesOf(operands.get(0)) : Set.<Holder>of()) {
        source.dispatched = true;
      }
    }
    return result;
  }

  /** Enters every override and lambda that may answer a virtual call, and says if there is one. */
  private boolean dispatch(
      MethodInsnNode call,
      boolean ofUser,
      List<? extends BasicValue> operands,
      Set<Holder> result) {
    boolean answered = false;
    for (Reach.Target target : reach.targetsOf(call)) {
      // Otherwise a loop over a static list would seem to advance every iterator of the user's.
      boolean mayBeShared = ofUser || reach.isMadeByInitializer(target.receiver());
      enter(target.method(), operands, mayBeShared ? 0 : 1, result);
      answered = true;
    }
    for (Lambda lambda : reach.lambdas()) {
      if (lambda.answers(program, call)) {
        for (int i = 0; i < lambda.captured(); i++) {
          pass(operands.get(0), aliases.parameter(lambda.body(), i));
        }
        for (int i = 1; i < operands.size(); i++) {
          pass(operands.get(i), aliases.parameter(lambda.body(), lambda.captured() + i - 1));
        }
        result.add(aliases.result(lambda.body()));
        answered = true;
      }
    }
    return answered;
  }

  private void enter(
      UserMethod callee, List<? extends BasicValue> operands, int from, Set<Holder> result) {
    for (int i = from; i < operands.size(); i++) {
      pass(operands.get(i), aliases.parameter(callee, i));
    }
    result.add(aliases.result(callee));
  }

  private void applyLibrary(
      MethodInsnNode call, List<? extends BasicValue> operands, Set<Holder> result) {
    int first = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    if (first == 1 && !call.name.equals("<init>")) {
      applyToReceiver(call, sourcesOf(operands.get(0)), result);
    }
    for (int i = first; i < operands.size(); i++) {
      BasicValue argument = operands.get(i);
      if (!sourcesOf(argument).isEmpty()) {
        applyToArgument(call, i - first, argument, result);
      }
    }
  }

  private void applyToReceiver(MethodInsnNode call, Set<Holder> sources, Set<Holder> result) {
    for (Holder source : sources) {
      source.calls.add(call);
      source.changed |= library.changesReceiver(call);
      source.spread |= library.handsOutElements(call);
    }
    if (library.exposesReceiver(call)) {
      result.addAll(sources);
    }
  }

  private void applyToArgument(
      MethodInsnNode call, int position, BasicValue argument, Set<Holder> result) {
    Type declared = Type.getArgumentTypes(call.desc)[position];
    if (library.changesArgument(call, position, argument.getType())) {
      change(argument, call);
    } else if (!call.name.equals("requireNonNull")) { // As javac puts before a method reference.
      show(argument, call);
    }
    if (library.exposesArguments(call)) {
      result.addAll(sourcesOf(argument));
    }
    if (library.storesArguments(call)) {
      boolean single = Types.isObject(declared) && !call.name.equals("arraycopy");
      if (single) {
        store(argument);
      } else {
        for (Holder source : sourcesOf(argument)) {
          source.spread = true;
        }
      }
    }
    if (declared.getSort() == Type.OBJECT && FUNCTIONS.include(declared.getInternalName())) {
      callBack(declared.getInternalName(), argument);
    }
  }

  /** A library that is given a function calls it. */
  private void callBack(String function, BasicValue argument) {
    Class<?> type = program.load(function);
    for (Method method : type == null ? new Method[0] : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals")) {
        String descriptor = Type.getMethodDescriptor(method);
        apply(
            new MethodInsnNode(Opcodes.INVOKEINTERFACE, function, method.getName(), descriptor),
            List.of(argument));
      }
    }
  }
}
