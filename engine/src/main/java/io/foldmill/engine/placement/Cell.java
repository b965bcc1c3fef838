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
  private static final Names GETTERS = new Names("get");
  private static final Names SETTERS = new Names("set clear reset delete replace readFields");
  private static final Names EMPTIERS = new Names("clear reset delete fill");
  private static final Names PUTTERS = new Names("put");
  private static final Names APPENDERS = new Names("append insert add offer push");
  private static final Names EDITORS = new Names("remove poll pop sort shuffle reverse swap");
  private static final Names STEPPERS =
      new Names(
          """
          increment decrement incrementAndGet decrementAndGet addAndGet getAndIncrement
          getAndDecrement getAndAdd merge compute
          """);

  private static final Set<Integer> ZEROS =
      Set.of(
          Opcodes.ACONST_NULL,
          Opcodes.ICONST_0,
          Opcodes.LCONST_0,
          Opcodes.FCONST_0,
          Opcodes.DCONST_0);

  private final List<AbstractInsnNode> accesses = new ArrayList<>();
  private final List<AbstractInsnNode> reads = new ArrayList<>();
  private final List<AbstractInsnNode> stores = new ArrayList<>();

  /** The stores that do not depend on what was there. */
  private final List<AbstractInsnNode> overwrites = new ArrayList<>();

  Cell() {}

  /** Takes, besides the accesses, the calls that write into it from outside. */
  Cell(Set<AbstractInsnNode> accesses, Set<AbstractInsnNode> refills) {
    accesses.stream().filter(access -> !refills.contains(access)).forEach(this::add);
    stores.addAll(refills);
    refills.stream().filter(refill -> !keepsTheRest(refill)).forEach(overwrites::add);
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
    int opcode = access.getOpcode();
    if (keepsTheRest(access)) {
      stores.add(access);
    } else if (opcode == Opcodes.GETSTATIC
        || opcode == Opcodes.GETFIELD
        || isBetween(access, Opcodes.IALOAD, Opcodes.SALOAD)
        || calls(access, GETTERS)) {
      reads.add(access);
    } else if (!(access instanceof MethodInsnNode)
        || calls(access, SETTERS)
        || calls(access, PUTTERS)) {
      stores.add(access);
      overwrites.add(access);
    }
  }

  /** Returns whether the code counts here, consults the count, and never sets it back. */
  boolean countsOn() {
    // A map's first entry for a key sets nothing back.
    return !steps().isEmpty()
        && stores.stream().allMatch(store -> isStep(store) || calls(store, PUTTERS) || adds(store))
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

  /** Returns the accesses that look at it, unless they only keep a count that nothing needs. */
  Set<AbstractInsnNode> consultations() {
    Set<AbstractInsnNode> others =
        new HashSet<>(steps().isEmpty() || isConsulted() ? accesses : List.of());
    overwrites.forEach(others::remove);
    others.removeIf(access -> adds(access) && !asksIfNew((MethodInsnNode) access));
    others.removeIf(Cell::measuresWhatIsDeleted);
    return others;
  }

  /** Returns an access to the field that this cell is. */
  FieldInsnNode field() {
    return (FieldInsnNode) accesses.get(0);
  }

  /** Returns whether the field is no buffer, which is only replaced by a larger one. */
  boolean holdsData() {
    return !isBuffer(Type.getType(field().desc));
  }

  /** Returns whether the field is assigned, if at all, only after a test for null. */
  boolean isMadeOnce() {
    return stores.stream().allMatch(this::followsTestForNull);
  }

  private boolean followsTestForNull(AbstractInsnNode store) {
    for (AbstractInsnNode at = store; at != null; at = at.getPrevious()) {
      if (isBetween(at, Opcodes.IFNULL, Opcodes.IFNONNULL) && reads.contains(at.getPrevious())) {
        return true;
      }
    }
    return false;
  }

  static boolean isBuffer(Type type) {
    return BUFFERS.include(type.getClassName());
  }

  static boolean replacesAnElement(AbstractInsnNode store) {
    return isBetween(store, Opcodes.IASTORE, Opcodes.SASTORE);
  }

  /** Returns whether a store leaves an element, a text or a collection as a new one is. */
  static boolean empties(AbstractInsnNode store) {
    if (store instanceof MethodInsnNode call && !call.name.equals("setLength")) {
      return EMPTIERS.include(call.name);
    }
    AbstractInsnNode value = store instanceof FieldInsnNode ? null : store.getPrevious();
    return value != null && ZEROS.contains(value.getOpcode());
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

  private static boolean keepsTheRest(AbstractInsnNode access) {
    return isStepper(access) || calls(access, APPENDERS) || calls(access, EDITORS);
  }

  private static boolean adds(AbstractInsnNode access) {
    return calls(access, APPENDERS) && !isStepper(access);
  }

  /** As in {@code text.delete(0, text.length())}. */
  private static boolean measuresWhatIsDeleted(AbstractInsnNode access) {
    return access instanceof MethodInsnNode call
        && call.name.equals("length")
        && calls(skip(call, 1), EMPTIERS);
  }

  private static boolean asksIfNew(MethodInsnNode add) {
    return add.owner.endsWith("Set") && resultIsConsulted(add);
  }

  private static boolean isStepper(AbstractInsnNode access) {
    return access instanceof MethodInsnNode call && STEPPERS.include(call.name);
  }

  private static boolean calls(AbstractInsnNode access, Names verbs) {
    return access instanceof MethodInsnNode call && verbs.includeVerbOf(call.name);
  }
}
