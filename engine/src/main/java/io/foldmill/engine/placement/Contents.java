package io.foldmill.engine.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.io.Writable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Looks for a count or a carried value inside the object of a static field, cell by cell. */
final class Contents {
  private final Type type;
  private final Types types;
  private final Aliases aliases;
  private final CallGraph graph;
  private final Slots slots;
  private final Set<Holder> holders;

  Contents(UserField field, Types types, Aliases aliases, CallGraph graph) {
    this.type = field.type();
    this.types = types;
    this.aliases = aliases;
    this.graph = graph;
    this.slots = new Slots(graph);
    this.holders = aliases.of(field);
  }

  /** Returns whether a task goes on from what the one before it left in there. */
  boolean goOn() {
    List<Cell> members = Cell.ofFields(all(holder -> holder.accesses));
    Set<AbstractInsnNode> inMembers = new HashSet<>();
    members.forEach(member -> inMembers.addAll(workOn(member)));
    Predicate<AbstractInsnNode> isOfWhole = instruction -> !inMembers.contains(instruction);
    Set<AbstractInsnNode> handOvers = all(holder -> holder.handedTo);
    // To write a Writable out is to read all that it holds.
    Set<AbstractInsnNode> written =
        types.is(type, Writable.class)
            ? withoutMoves(only(isOfWhole, all(holder -> holder.shownTo)))
            : Set.of();
    for (Cell member : members) {
      if (counts(member) || (member.holdsData() && carries(member, written, handOvers))) {
        return true;
      }
      Predicate<AbstractInsnNode> isOfPart = workOn(member)::contains;
      Part part = new Part(isOfPart, written, only(isOfWhole.or(isOfPart), handOvers));
      if (member.isMadeOnce() && part.goesOn(Type.getType(member.field().desc))) {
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

    /** Those, and the calls that clear a container and so drop all that is in it. */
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
      refills = only(Cell::empties, on(types::isContainer, calls));
      refills.addAll(writes);
    }

    boolean goesOn(Type declared) {
      List<Set<AbstractInsnNode>> places =
          new ArrayList<>(slots.among(on(owner -> types.is(owner, Map.class), calls)));
      if (!Cell.isBuffer(declared) && (declared.getSort() == Type.ARRAY || !elements.isEmpty())) {
        places.add(elements);
        places.addAll(slots.among(elements));
      }
      Set<AbstractInsnNode> onCollection = on(owner -> types.is(owner, Collection.class), calls);
      Set<AbstractInsnNode> onValue = on(types::holdsOneValue, calls);
      Set<AbstractInsnNode> everything = new HashSet<>(calls);
      everything.addAll(elements);
      return counts(new Cell(everything, refills))
          || places.stream().anyMatch(place -> goesOnIn(place, shown))
          || (!onCollection.isEmpty() && goesOnIn(onCollection, shown))
          || (!onValue.isEmpty() && goesOnIn(onValue, withoutMoves(shown)));
    }

    private boolean goesOnIn(Set<AbstractInsnNode> place, Set<AbstractInsnNode> shownTo) {
      Cell cell = new Cell(place, refills);
      return !new Cell(place, writes).stores().isEmpty()
          && (counts(cell) || carries(cell, shownTo, handOvers));
    }
  }

  /** Steps that only a task's set-up takes are those of loading a table. */
  private boolean counts(Cell cell) {
    return cell.countsOn() && !cell.steps().stream().allMatch(graph::runsOnlyInSetup);
  }

  private boolean carries(Cell cell, Set<AbstractInsnNode> shown, Set<AbstractInsnNode> handOvers) {
    Set<AbstractInsnNode> uses = cell.consultations();
    uses.addAll(shown);
    return new CarriedValue(graph, cell, handOvers).mayReach(uses);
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
