package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A place that holds a value or a count, with the instructions that use it. The place is a static
 * field, a field of its object, all of an array's elements, or the inside of a library's object.
 */
final class Cell {
  private static final Names GETTERS = new Names("get");
  private static final Names SETTERS = new Names("set clear reset remove readFields");
  private static final Names PUTTERS = new Names("put");
  private static final Names STEPPERS =
      new Names(
          """
          increment decrement incrementAndGet decrementAndGet addAndGet getAndIncrement
          getAndDecrement getAndAdd merge compute
          """);

  private final List<AbstractInsnNode> accesses = new ArrayList<>();
  private final List<AbstractInsnNode> reads = new ArrayList<>();
  private final List<AbstractInsnNode> stores = new ArrayList<>();

  /** Returns the places that these instructions read or write. */
  static Collection<Cell> among(Set<AbstractInsnNode> accesses) {
    Map<String, Cell> places = new HashMap<>();
    for (AbstractInsnNode access : accesses) {
      String name = access instanceof FieldInsnNode field ? field.name : "";
      places.putIfAbsent(name, new Cell());
      places.get(name).add(access);
    }
    return places.values();
  }

  void add(AbstractInsnNode access) {
    accesses.add(access);
    int opcode = access.getOpcode();
    if (isStepper(access) || calls(access, SETTERS) || calls(access, PUTTERS)) {
      stores.add(access);
    } else if (opcode == Opcodes.GETSTATIC
        || opcode == Opcodes.GETFIELD
        || isBetween(access, Opcodes.IALOAD, Opcodes.SALOAD)
        || calls(access, GETTERS)) {
      reads.add(access);
    } else if (opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.PUTFIELD
        || isBetween(access, Opcodes.IASTORE, Opcodes.SASTORE)
        || opcode == Opcodes.INVOKESTATIC) { // Such as Arrays.fill.
      stores.add(access);
    }
  }

  /** Returns whether the code counts here, consults the count, and never sets it back. */
  boolean countsOn() {
    // A map's first entry for a key sets nothing back.
    return !steps().isEmpty()
        && stores.stream().allMatch(store -> isStep(store) || calls(store, PUTTERS))
        && isConsulted();
  }

  List<AbstractInsnNode> reads() {
    return reads;
  }

  List<AbstractInsnNode> stores() {
    return stores;
  }

  /** Returns the stores that do not also read. */
  List<AbstractInsnNode> overwrites() {
    return stores.stream().filter(store -> !isStepper(store)).toList();
  }

  /** Returns all other accesses, unless they only keep a count that nothing depends on. */
  Set<AbstractInsnNode> consultations() {
    Set<AbstractInsnNode> others =
        new HashSet<>(steps().isEmpty() || isConsulted() ? accesses : List.of());
    overwrites().forEach(others::remove);
    return others;
  }

  /** Returns whether it is a field of such a type. */
  boolean isField(Predicate<Type> kind) {
    return stores.stream()
        .anyMatch(
            store -> store instanceof FieldInsnNode field && kind.test(Type.getType(field.desc)));
  }

  /** Returns whether it is the inside of a library's object of such a type. */
  boolean isInside(Predicate<Type> kind) {
    return stores.stream()
        .anyMatch(
            store ->
                store instanceof MethodInsnNode call && kind.test(Type.getObjectType(call.owner)));
  }

  /** Returns the stores that go on from what was there. */
  List<AbstractInsnNode> steps() {
    return stores.stream().filter(this::isStep).toList();
  }

  private boolean isStep(AbstractInsnNode store) {
    if (isStepper(store)) {
      return true;
    }
    AbstractInsnNode before = store.getPrevious();
    while (before != null && !reads.contains(before)) {
      before = before.getPrevious();
    }
    return before != null && yieldsSum(store.getPrevious());
  }

  /** Follows a value back through copies, conversions, variables and the arms of a choice. */
  private static boolean yieldsSum(@Nullable AbstractInsnNode last) {
    if (last == null) {
      return false;
    }
    if (last instanceof VarInsnNode load) {
      return variableHoldsSum(load);
    }
    if (last instanceof LabelNode label) {
      return jumpBringsSum(label) || yieldsSum(label.getPrevious());
    }
    boolean passesOn =
        isCopy(last)
            || isBetween(last, Opcodes.I2L, Opcodes.I2S)
            || (last instanceof MethodInsnNode call && call.name.equals("valueOf"));
    return passesOn ? yieldsSum(last.getPrevious()) : isBetween(last, Opcodes.IADD, Opcodes.DSUB);
  }

  private static boolean variableHoldsSum(VarInsnNode load) {
    for (AbstractInsnNode at = load.getPrevious(); at != null; at = at.getPrevious()) {
      if (at instanceof VarInsnNode store
          && store.var == load.var
          && isBetween(store, Opcodes.ISTORE, Opcodes.ASTORE)) {
        return yieldsSum(store.getPrevious());
      }
    }
    return false;
  }

  private static boolean jumpBringsSum(LabelNode label) {
    for (AbstractInsnNode at = label.getPrevious(); at != null; at = at.getPrevious()) {
      if (at instanceof JumpInsnNode jump && jump.label == label && yieldsSum(jump.getPrevious())) {
        return true;
      }
    }
    return false;
  }

  /** Each step reads the count once, so any further read, or a copy of the sum, is a use. */
  private boolean isConsulted() {
    int uses = 0;
    for (AbstractInsnNode store : steps()) {
      if (isStepper(store)) {
        uses += resultIsConsulted((MethodInsnNode) store) ? 1 : 0;
      } else if (store instanceof MethodInsnNode) {
        return true; // A Writable is written out with no further call.
      } else if (!isCopy(store.getPrevious()) || isPacing(store)) {
        uses--;
      }
    }
    for (AbstractInsnNode read : reads) {
      uses += isRemainder(skip(read, 2)) ? 0 : 1;
      uses += isCopy(skip(read, 1)) && !isPacing(read) ? 1 : 0;
    }
    return uses > 0;
  }

  static boolean resultIsConsulted(MethodInsnNode call) {
    AbstractInsnNode next = call.getNext();
    boolean dropped = next == null || isBetween(next, Opcodes.POP, Opcodes.POP2);
    return !call.desc.endsWith("V") && !dropped && !isPacing(call);
  }

  /** Returns whether a count goes on into "n % 1000", as it does to pace a progress report. */
  private static boolean isPacing(AbstractInsnNode from) {
    return isRemainder(skip(from, 2)) || isRemainder(skip(from, 6));
  }

  private static AbstractInsnNode skip(AbstractInsnNode from, int count) {
    return count == 0 || from.getNext() == null ? from : skip(from.getNext(), count - 1);
  }

  private static boolean isCopy(AbstractInsnNode instruction) {
    return isBetween(instruction, Opcodes.DUP, Opcodes.DUP2_X2);
  }

  private static boolean isRemainder(AbstractInsnNode instruction) {
    return isBetween(instruction, Opcodes.IREM, Opcodes.LREM);
  }

  private static boolean isBetween(AbstractInsnNode instruction, int first, int last) {
    return instruction.getOpcode() >= first && instruction.getOpcode() <= last;
  }

  private static boolean isStepper(AbstractInsnNode access) {
    return access instanceof MethodInsnNode call && STEPPERS.include(call.name);
  }

  private static boolean calls(AbstractInsnNode access, Names verbs) {
    return access instanceof MethodInsnNode call && verbs.includeVerbOf(call.name);
  }
}
