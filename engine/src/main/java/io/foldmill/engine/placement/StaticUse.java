package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What a body of code does with one static field, class initialization aside. */
final class StaticUse {
  private static final Names LISTS =
      new Names("iterator entrySet keySet values forEach stream size toArray toString");
  private static final Names RESETS = new Names("clear reset set setSeed getAndSet");
  private static final Names ADDS = new Names("add put compute merge offer push");
  private static final Names ASKS = new Names("contains");
  private static final Names GUARDS = new Names("isEmpty");
  private static final Names CONFIGURES = new Names("set apply");

  final UserField field;
  private final Types types;
  private final List<FieldInsnNode> reads = new ArrayList<>();
  private final List<FieldInsnNode> writes = new ArrayList<>();
  private final List<MethodInsnNode> calls = new ArrayList<>();
  private Set<Holder> holders = Set.of();
  private boolean objectChanged;

  StaticUse(UserField field, Types types) {
    this.field = field;
    this.types = types;
  }

  void add(FieldInsnNode access) {
    (access.getOpcode() == Opcodes.GETSTATIC ? reads : writes).add(access);
  }

  /** Returns whether it matters what is done to the field's object. */
  boolean holdsChangeableObject() {
    Type type = field.type();
    return !reads.isEmpty()
        && !types.isValue(type)
        && !types.isService(type)
        && !types.isSynchronizer(type)
        && !field.isEmptyArray();
  }

  void follow(Aliases aliases) {
    holders = aliases.of(field);
    for (Holder holder : holders) {
      objectChanged |= holder.changed || (holder.dispatched && mayHideState());
      for (MethodInsnNode call : holder.calls) {
        if (call.owner.equals(field.type().getInternalName())) {
          calls.add(call);
        }
      }
    }
    if (types.is(field.type(), Iterator.class)) {
      objectChanged = true;
    } else if (types.is(field.type(), Random.class)
        && field.startsUnrepeatably()
        && !calls(RESETS)) {
      objectChanged = false; // It is thread-safe, and nobody can expect one sequence of it.
    }
  }

  /** The driver may have put an object of any class into a field that is not final. */
  private boolean mayHideState() {
    MethodInsnNode bound = field.boundMethod();
    if (bound == null) {
      return !field.is(Opcodes.ACC_FINAL);
    }
    Type receiver = Type.getObjectType(bound.owner);
    boolean shareable = types.isValue(receiver) || types.isService(receiver);
    return !field.is(Opcodes.ACC_FINAL)
        || (!shareable && new LibraryCalls(types).changesReceiver(bound));
  }

  /** Returns whether the field is assigned, or its object changed. */
  boolean changes() {
    return !writes.isEmpty() || objectChanged;
  }

  /** Returns whether the code puts something there, rather than only reading or removing. */
  boolean fills() {
    return !writes.isEmpty()
        || (objectChanged && (!types.isContainer(field.type()) || calls(ADDS)));
  }

  /** Returns whether the code replaces the object or changes its settings. */
  boolean configures() {
    return !writes.isEmpty() || calls(CONFIGURES);
  }

  boolean reaches(Holder holder) {
    return holders.contains(holder);
  }

  /**
   * Returns whether a task would see how much the tasks before it did: the field is a running
   * count, a random sequence or a growing collection, which the code consults and never resets.
   */
  boolean accumulates(Reach tasks) {
    Type type = field.type();
    if (type.getSort() < Type.ARRAY) {
      return writes.stream().allMatch(StaticUse::storesSum) && countIsConsulted();
    }
    boolean keepsItsObject = objectChanged && (writes.isEmpty() || isMadeOnFirstUse());
    if (keepsItsObject && !types.isAtomic(type) && new RunningCount(holders).isKeptBy(tasks)) {
      return true;
    }
    if (!keepsItsObject || calls(RESETS)) {
      return false;
    }
    if (types.isAtomic(type)) {
      return calls.stream().anyMatch(StaticUse::resultIsConsulted);
    }
    return types.is(type, Random.class)
        || (types.isContainer(type) && writes.isEmpty() && grows(tasks));
  }

  private boolean isMadeOnFirstUse() {
    return reads.stream()
        .map(read -> read.getNext().getOpcode())
        .anyMatch(test -> test == Opcodes.IFNULL || test == Opcodes.IFNONNULL);
  }

  /** Returns whether each task assigns it while it sets up, and from then on only reads it. */
  boolean isSetting(Reach tasks) {
    return !writes.isEmpty()
        && !objectChanged
        && writes.stream().allMatch(write -> !storesSum(write) && tasks.runsOnlyInSetup(write));
  }

  /** Returns whether it is a flag that the code consults and only ever turns one way. */
  boolean isOneWayFlag() {
    return field.type().getSort() == Type.BOOLEAN
        && !reads.isEmpty()
        && (onlyStores(Opcodes.ICONST_0) || onlyStores(Opcodes.ICONST_1));
  }

  /** Returns whether it holds a buffer that is there from the start, with nothing to be loaded. */
  boolean isFixedScratch() {
    return writes.isEmpty() && types.isScratch(field.type());
  }

  private boolean onlyStores(int constant) {
    return !writes.isEmpty()
        && writes.stream().allMatch(write -> write.getPrevious().getOpcode() == constant);
  }

  /** A table that is loaded while a task sets up is the same for all, unless it is appended to. */
  private boolean grows(Reach tasks) {
    List<MethodInsnNode> adds =
        calls.stream().filter(call -> ADDS.includeVerbOf(call.name)).toList();
    boolean isSet = types.is(field.type(), Set.class);
    if (adds.stream().allMatch(tasks::runsOnlyInSetup)) {
      boolean keyed = isSet || types.is(field.type(), Map.class);
      return !adds.isEmpty() && !keyed && !calls(GUARDS) && calls(LISTS);
    }
    return calls(LISTS)
        || (isSet && (calls(ASKS) || adds.stream().anyMatch(StaticUse::resultIsConsulted)));
  }

  private boolean calls(Names verbs) {
    for (MethodInsnNode call : calls) {
      if (verbs.includeVerbOf(call.name)) {
        return true;
      }
    }
    return false;
  }

  /** Each increment reads the field once, so any further read, or a copy of the sum, is a use. */
  private boolean countIsConsulted() {
    long copies =
        writes.stream().filter(write -> isCopy(write.getPrevious()) && !isPacing(write)).count()
            + reads.stream().filter(read -> isCopy(read.getNext()) && !isPacing(read)).count();
    long pacing = reads.stream().filter(read -> isRemainder(skip(read, 2))).count();
    return !writes.isEmpty() && reads.size() - pacing + copies > writes.size();
  }

  private static boolean storesSum(FieldInsnNode write) {
    AbstractInsnNode before = write.getPrevious();
    int opcode = (isCopy(before) ? before.getPrevious() : before).getOpcode();
    return opcode >= Opcodes.IADD && opcode <= Opcodes.DSUB;
  }

  private static boolean resultIsConsulted(MethodInsnNode call) {
    AbstractInsnNode next = call.getNext();
    boolean dropped =
        next == null || next.getOpcode() == Opcodes.POP || next.getOpcode() == Opcodes.POP2;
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
    return instruction.getOpcode() == Opcodes.DUP || instruction.getOpcode() == Opcodes.DUP2;
  }

  private static boolean isRemainder(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.IREM || instruction.getOpcode() == Opcodes.LREM;
  }
}
