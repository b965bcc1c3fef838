package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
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
  private final List<MethodInsnNode> calls = new ArrayList<>();
  private final Cell cell = new Cell();
  private @Nullable Aliases aliases;
  private boolean objectChanged;

  StaticUse(UserField field, Types types) {
    this.field = field;
    this.types = types;
  }

  void add(FieldInsnNode access) {
    cell.add(access);
  }

  /** Returns whether it matters what is done to the field's object. */
  boolean holdsChangeableObject() {
    Type type = field.type();
    return cell.isRead()
        && !holdsPlainValue()
        && !types.isService(type)
        && !types.isSynchronizer(type)
        && !field.isEmptyArray();
  }

  /** A thread-local is shared as freely as a value, but has state inside. */
  private boolean holdsPlainValue() {
    return types.isValue(field.type()) && !types.isThreadLocal(field.type());
  }

  void follow(Aliases aliases, Reach tasks) {
    this.aliases = aliases;
    for (Holder holder : aliases.of(field)) {
      objectChanged |= holder.changed || (holder.dispatched && mayHideState());
      for (MethodInsnNode call : holder.calls) {
        if (call.owner.equals(field.type().getInternalName())) {
          calls.add(call);
        }
      }
    }
    if (types.is(field.type(), Iterator.class)) {
      objectChanged = true;
    } else if (types.isThreadLocal(field.type())) {
      // No other thread sees it, but the next task of this one does.
      objectChanged = objectChanged && accumulates(tasks);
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
    return !cell.stores().isEmpty() || objectChanged;
  }

  /** Returns whether the code puts something there, rather than only reading or removing. */
  boolean fills() {
    return !cell.stores().isEmpty()
        || (objectChanged && (!types.isContainer(field.type()) || calls(ADDS)));
  }

  /** Returns whether the code replaces the object or changes its settings. */
  boolean configures() {
    return !cell.stores().isEmpty() || calls(CONFIGURES);
  }

  /** Returns whether the method may return the field's object, or a part of it. */
  boolean isReturnedBy(UserMethod method) {
    return aliases != null && aliases.of(field).contains(aliases.result(method));
  }

  /**
   * Returns whether a task would see what the tasks before it did: the field is a running count, a
   * carried value, a random sequence or a growing collection, which the code consults and never
   * resets.
   */
  boolean accumulates(Reach tasks) {
    Type type = field.type();
    CarriedValue carried = new CarriedValue(tasks.graph(), cell, Set.of());
    if (!isOneWayFlag() && cell.holdsData() && carried.isCarried(Set.of())) {
      return true;
    }
    if (holdsPlainValue()) {
      return cell.countsOn();
    }
    if (aliases == null || !objectChanged || !carried.keepsItsObject()) {
      return false;
    }
    MethodInsnNode bound = field.boundMethod();
    if (bound != null && Access.of(bound) == Access.STEP) {
      return Cell.resultIsConsulted(bound);
    }
    if (new Contents(field, types, aliases, tasks.graph()).goOn()) {
      return true;
    }
    if (!cell.stores().isEmpty() || calls(RESETS)) {
      return false;
    }
    if (types.isAtomic(type)) {
      return calls.stream().anyMatch(Cell::resultIsConsulted);
    }
    return types.is(type, Random.class) || (types.isContainer(type) && grows(tasks));
  }

  /** Returns whether each task assigns it while it sets up, and from then on only reads it. */
  boolean isSetting(Reach tasks) {
    return !cell.stores().isEmpty()
        && !objectChanged
        && cell.steps().isEmpty()
        && cell.stores().stream().allMatch(tasks.graph()::runsOnlyInSetup);
  }

  /** Returns whether it is a flag that the code consults and only ever turns one way. */
  boolean isOneWayFlag() {
    return field.type().getSort() == Type.BOOLEAN
        && cell.isRead()
        && (onlyStores(Opcodes.ICONST_0) || onlyStores(Opcodes.ICONST_1));
  }

  /** Returns whether it holds a buffer that is there from the start, with nothing to be loaded. */
  boolean isFixedScratch() {
    return cell.stores().isEmpty() && types.isScratch(field.type());
  }

  private boolean onlyStores(int constant) {
    return !cell.stores().isEmpty()
        && cell.stores().stream().allMatch(write -> write.getPrevious().getOpcode() == constant);
  }

  /** A table that is loaded while a task sets up is the same for all, unless it is appended to. */
  private boolean grows(Reach tasks) {
    List<MethodInsnNode> adds =
        calls.stream().filter(call -> ADDS.includeVerbOf(call.name)).toList();
    boolean isSet = types.is(field.type(), Set.class);
    if (adds.stream().allMatch(tasks.graph()::runsOnlyInSetup)) {
      boolean keyed = isSet || types.is(field.type(), Map.class);
      return !adds.isEmpty() && !keyed && !calls(GUARDS) && calls(LISTS);
    }
    return calls(LISTS)
        || (isSet && (calls(ASKS) || adds.stream().anyMatch(Cell::resultIsConsulted)));
  }

  private boolean calls(Names verbs) {
    for (MethodInsnNode call : calls) {
      if (verbs.includeVerbOf(call.name)) {
        return true;
      }
    }
    return false;
  }
}
