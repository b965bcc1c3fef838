package io.foldmill.engine.placement;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.io.Writable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Looks for a count or a carried value inside the object of a static field, cell by cell. */
final class Contents {
  /** A call through one of these, such as toString, looks at the whole object. */
  private static final Names SUPERTYPES =
      new Names("java/lang/Object java/lang/Comparable java/lang/CharSequence java/lang/Iterable");

  /** What a cache is asked. */
  private static final Names LOOK_UPS = new Names("get contains size is remove");

  private final Type type;
  private final Types types;
  private final Aliases aliases;
  private final CallGraph graph;
  private final Set<Holder> holders;

  Contents(UserField field, Types types, Aliases aliases, CallGraph graph) {
    List<Type> mentioned = field.mentionedTypes();
    this.type =
        types.isThreadLocal(field.type()) && mentioned.size() > 1 ? mentioned.get(1) : field.type();
    this.types = types;
    this.aliases = aliases;
    this.graph = graph;
    this.holders = aliases.of(field);
  }

  /** Returns whether a task goes on from what the one before it left in there. */
  boolean goOn() {
    Set<AbstractInsnNode> onThreadLocal = on(types::isThreadLocal, all(holder -> holder.calls));
    CarriedValue held = new CarriedValue(graph, new Cell(onThreadLocal, Set.of()), Set.of());
    return (onThreadLocal.stream().anyMatch(this::setsData) && held.isCarried(Set.of()))
        || (held.keepsItsObject() && goOnInsideTheObject());
  }

  /** A new array, or an object made from nothing, holds no more than is later put into it. */
  private boolean setsData(AbstractInsnNode call) {
    UserMethod method = graph.methodOf(call);
    if (method == null || !((MethodInsnNode) call).name.equals("set")) {
      return false;
    }
    AbstractInsnNode value = method.flow().sourceOf(call, 1);
    return value == null
        || switch (value.getOpcode()) {
          case Opcodes.NEWARRAY, Opcodes.ANEWARRAY -> false;
          case Opcodes.NEW -> value.getNext().getNext().getOpcode() != Opcodes.INVOKESPECIAL;
          default -> true;
        };
  }

  private boolean goOnInsideTheObject() {
    Map<Cell, Set<AbstractInsnNode>> members =
        Cell.ofFields(all(holder -> holder.accesses)).stream()
            .collect(Collectors.toMap(Function.identity(), this::workOn));
    Set<AbstractInsnNode> inMembers = new HashSet<>();
    members.values().forEach(inMembers::addAll);
    Predicate<AbstractInsnNode> isOfWhole = instruction -> !inMembers.contains(instruction);
    Set<AbstractInsnNode> handOvers = all(holder -> holder.handedTo);
    // To write a Writable out is to read all that it holds.
    Set<AbstractInsnNode> written =
        types.is(type, Writable.class)
            ? withoutMoves(only(isOfWhole, all(holder -> holder.shownTo)))
            : Set.of();
    for (Map.Entry<Cell, Set<AbstractInsnNode>> work : members.entrySet()) {
      Cell member = work.getKey();
      CarriedValue carried = new CarriedValue(graph, member, handOvers);
      if (counts(member) || (member.holdsData() && carried.isCarried(written))) {
        return true;
      }
      Predicate<AbstractInsnNode> isOfPart = work.getValue()::contains;
      Part part = new Part(isOfPart, written, only(isOfWhole.or(isOfPart), handOvers));
      if (carried.keepsItsObject() && part.goesOn(Type.getType(member.field().desc))) {
        return true;
      }
    }
    return new Part(isOfWhole, written, handOvers).goesOn(type);
  }

  /** Returns all that is done to the array or the library's object that a field holds. */
  private Set<AbstractInsnNode> workOn(Cell member) {
    Set<AbstractInsnNode> instructions = new HashSet<>();
    for (Holder holder : aliases.ofLibraryObjectIn(member.field())) {
      instructions.addAll(holder.accesses);
      instructions.addAll(holder.calls);
      instructions.addAll(holder.shownTo);
      instructions.addAll(holder.handedTo);
    }
    return instructions;
  }

  /** One array or library object, with its elements. */
  private final class Part {
    private final Set<AbstractInsnNode> elements;
    private final Set<AbstractInsnNode> calls;
    private final Set<AbstractInsnNode> shown;
    private final Set<AbstractInsnNode> handOvers;

    /** The library calls that get it as an argument and write into it. */
    private final Set<AbstractInsnNode> writes;

    /** Those, and the calls that drop all that a container or a thread-local holds. */
    private final Set<AbstractInsnNode> refills;

    Part(
        Predicate<AbstractInsnNode> isOfPart,
        Set<AbstractInsnNode> written,
        Set<AbstractInsnNode> handOvers) {
      this.handOvers = handOvers;
      Set<AbstractInsnNode> accesses = only(isOfPart, all(holder -> holder.accesses));
      elements = only(InsnNode.class::isInstance, accesses);
      writes = only(MethodInsnNode.class::isInstance, accesses);
      calls = only(isOfPart, all(holder -> holder.calls));
      shown = only(isOfPart, all(holder -> holder.shownTo));
      shown.addAll(written);
      shown.addAll(on(owner -> SUPERTYPES.include(owner.getInternalName()), calls));
      refills = only(Access::empties, on(types::isContainer, calls));
      refills.addAll(writes);
      refills.addAll(only(call -> Access.of(call).stores(), on(types::isThreadLocal, calls)));
    }

    boolean goesOn(Type declared) {
      Set<AbstractInsnNode> everything = new HashSet<>(calls);
      everything.addAll(elements);
      Set<AbstractInsnNode> onCollection = on(owner -> types.is(owner, Collection.class), calls);
      Set<AbstractInsnNode> onValue = on(types::holdsOneValue, calls);
      boolean isArray = declared.getSort() == Type.ARRAY || !elements.isEmpty();
      return counts(new Cell(everything, refills))
          || (isArray && !Cell.isBuffer(declared) && carriesInArray())
          || carriesInMap(on(owner -> types.is(owner, Map.class), calls))
          || (!onCollection.isEmpty() && carries(onCollection, shown))
          || ((types.holdsOneValue(declared) || !onValue.isEmpty())
              && carries(onValue, withoutMoves(shown)))
          || (isArray && carriesInASlot(onValue));
    }

    private boolean carriesInArray() {
      return carries(elements, shown) || carriesInASlot(elements);
    }

    /** A map that is only looked up by computed keys is taken for a cache. */
    private boolean carriesInMap(Set<AbstractInsnNode> onMap) {
      Set<AbstractInsnNode> listing =
          only(call -> !LOOK_UPS.includeVerbOf(((MethodInsnNode) call).name), onMap);
      // What is shown may be a value that was looked up, but a map that gathers is also cleared.
      boolean gathers = listing.stream().anyMatch(Access::empties);
      return carriesInASlot(onMap)
          || (!listing.isEmpty() && carries(listing, gathers ? shown : Set.of()));
    }

    private boolean carriesInASlot(Set<AbstractInsnNode> accesses) {
      return Slots.among(accesses, graph).stream().anyMatch(slot -> carries(slot, shown));
    }

    private boolean carries(Set<AbstractInsnNode> place, Set<AbstractInsnNode> shownTo) {
      boolean isFilled =
          !writes.isEmpty()
              || place.stream().anyMatch(at -> Access.of(at).stores() && !refills.contains(at));
      return isFilled
          && new CarriedValue(graph, new Cell(place, refills), handOvers).isCarried(shownTo);
    }
  }

  /** Steps that only a task's set-up takes are those of loading a table. */
  private boolean counts(Cell cell) {
    return cell.countsOn() && !cell.steps().stream().allMatch(graph::runsOnlyInSetup);
  }

  /** A container's method moves the object that it is given, and reads nothing in it. */
  private Set<AbstractInsnNode> withoutMoves(Set<AbstractInsnNode> shown) {
    Set<AbstractInsnNode> moves =
        on(owner -> types.isContainer(owner) && !types.isAtomic(owner), shown);
    return only(call -> !moves.contains(call), shown);
  }

  private Set<AbstractInsnNode> all(Function<Holder, Set<? extends AbstractInsnNode>> kind) {
    Set<AbstractInsnNode> all = new HashSet<>();
    holders.forEach(holder -> all.addAll(kind.apply(holder)));
    return all;
  }

  private static Set<AbstractInsnNode> on(Predicate<Type> owner, Set<AbstractInsnNode> calls) {
    return only(
        at -> at instanceof MethodInsnNode call && owner.test(Type.getObjectType(call.owner)),
        calls);
  }

  private static Set<AbstractInsnNode> only(
      Predicate<AbstractInsnNode> wanted, Set<AbstractInsnNode> instructions) {
    return instructions.stream().filter(wanted).collect(Collectors.toCollection(HashSet::new));
  }
}
