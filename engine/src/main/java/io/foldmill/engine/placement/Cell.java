package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 * field, a field of its object, elements of an array, or the inside of a library's object.
 */
final class Cell {
  private static final Names BUFFERS = new Names("byte[] char[] java.nio.ByteBuffer");
  private static final Names SIZES = new Names("isEmpty size length");

  private final List<AbstractInsnNode> accesses = new ArrayList<>();
  private final List<AbstractInsnNode> reads = new ArrayList<>();
  private final List<AbstractInsnNode> stores = new ArrayList<>();

  /** The stores that leave nothing of what was there. */
  private final List<AbstractInsnNode> overwrites = new ArrayList<>();

  Cell() {}

  /** Takes, besides the accesses, the calls that write into it from outside. */
  Cell(Set<AbstractInsnNode> accesses, Set<AbstractInsnNode> refills) {
    accesses.stream().filter(access -> !refills.contains(access)).forEach(this::add);
    stores.addAll(refills);
    for (AbstractInsnNode refill : refills) {
      if (Access.of(refill) != Access.APPEND && Access.of(refill) != Access.EDIT) {
        overwrites.add(refill);
      }
    }
  }

  /** Returns a cell for each field that these instructions read or write. */
  static List<Cell> ofFields(Set<AbstractInsnNode> accesses) {
    Map<String, Cell> fields = new HashMap<>();
    for (AbstractInsnNode access : accesses) {
      if (access instanceof FieldInsnNode field) {
        fields.computeIfAbsent(field.name + field.desc, unused -> new Cell()).add(access);
      }
    }
    return List.copyOf(fields.values());
  }

  void add(AbstractInsnNode access) {
    accesses.add(access);
    Access kind = Access.of(access);
    if (kind == Access.READ) {
      reads.add(access);
    } else if (kind.stores()) {
      stores.add(access);
    }
    if (kind.overwrites()) {
      overwrites.add(access);
    }
  }

  /** Returns whether the code counts here, consults the count, and never sets it back. */
  boolean countsOn() {
    // A map's first entry for a key sets nothing back.
    return !steps().isEmpty()
        && overwrites.stream().allMatch(store -> isStep(store) || Access.of(store) == Access.PUT)
        && isConsulted();
  }

  boolean isRead() {
    return !reads.isEmpty();
  }

  List<AbstractInsnNode> stores() {
    return stores;
  }

  List<AbstractInsnNode> overwrites() {
    return overwrites;
  }

  /**
   * Returns the accesses that look at it, unless they only keep a count that nothing needs.
   *
   * @param shown the calls that get the whole object, which are among the result
   */
  Set<AbstractInsnNode> consultations(Set<AbstractInsnNode> shown) {
    boolean matters = !shown.isEmpty() || steps().isEmpty() || isConsulted();
    Set<AbstractInsnNode> uses = new HashSet<>(matters ? accesses : List.of());
    overwrites.forEach(uses::remove);
    uses.removeIf(use -> Access.of(use) == Access.APPEND && !asksIfNew((MethodInsnNode) use));
    uses.removeIf(use -> Access.deletesToTheEnd(use.getNext()));
    uses.addAll(shown);
    return uses;
  }

  /** Returns the jumps that test whether it is empty, each with where it leads if so. */
  Map<AbstractInsnNode, AbstractInsnNode> jumpsIfEmpty() {
    Map<AbstractInsnNode, AbstractInsnNode> jumps = new HashMap<>();
    for (AbstractInsnNode access : accesses) {
      if (access instanceof MethodInsnNode call
          && SIZES.include(call.name)
          && call.getNext() instanceof JumpInsnNode test
          && isBetween(test, Opcodes.IFEQ, Opcodes.IFLE)) {
        boolean jumpsAtZero = test.getOpcode() == Opcodes.IFEQ || test.getOpcode() == Opcodes.IFLE;
        jumps.put(test, jumpsAtZero == call.desc.equals("()I") ? test.label : test.getNext());
      }
    }
    return jumps;
  }

  /** Returns an access to the field, for a cell that is one. */
  FieldInsnNode field() {
    return (FieldInsnNode) accesses.get(0);
  }

  /** Returns whether the field is no buffer, which is only replaced by a larger one. */
  boolean holdsData() {
    return !isBuffer(Type.getType(field().desc));
  }

  static boolean isBuffer(Type type) {
    return BUFFERS.include(type.getClassName());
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
    boolean dropped =
        next == null ? !Lambda.passesResultOn(call) : isBetween(next, Opcodes.POP, Opcodes.POP2);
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

  private static boolean asksIfNew(MethodInsnNode add) {
    return add.owner.endsWith("Set") && resultIsConsulted(add);
  }

  private static boolean isStepper(AbstractInsnNode access) {
    return Access.of(access) == Access.STEP;
  }
}
