package io.foldmill.engine.placement;

import java.util.Iterator;
import org.apache.hadoop.io.Writable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What a call into a library does to the objects that it is given, judged by its types and its
 * name. A method changes its receiver unless it is known not to.
 */
final class LibraryCalls {
  private static final Names READERS =
      new Names(
          """
          get is has contains size length to as index last first floor ceiling lower higher head
          tail sub descending navigable key keys value values entry entries element elements peek
          iterator listIterator spliterator stream parallelStream forEach compare comparator equals
          hashCode clone copyBytes deepCopy find charAt chars code substring cardinality nextSetBit
          nextClearBit intersects before after intValue longValue floatValue doubleValue sum count
          stringPropertyNames propertyNames row column cell inverse reversed then orElse orElseGet
          mightContain membershipTest path apply test accept wait notify foreach map filter exists
          """);

  private static final Names WRITERS_THAT_SOUND_LIKE_READERS =
      new Names("getOrElseUpdate sumThenReset applyPattern");

  /** Whatever is called on these leaves the collection behind them as it is. */
  private static final Names READ_ONLY_OWNERS =
      new Names(
          """
          java/util/stream/ java/util/Enumeration java/util/Optional java/util/Comparator
          scala/collection/immutable/ com/google/common/collect/Ordering
          """);

  private static final Names ITERATOR_WRITERS = new Names("remove set add");

  /** Static methods that write into their first argument. */
  private static final Names FILL_FIRST =
      new Names(
          """
          fill sort parallelSort parallelPrefix set shuffle reverse swap rotate replaceAll addAll
          removeAll removeIf retainAll put cloneInto cloneWritableInto
          """);

  /** Methods that write into any array or Writable that they are given. */
  private static final Names FILL_BUFFERS =
      new Names(
          """
          read next nextBytes getChars getBytes getClosest finalKey getCurrentValue deserialize
          digest doFinal inflate deflate compress decompress uncompress toChars copy drainTo
          toArray
          """);

  /** Methods whose result is an argument, or a view of one. */
  private static final Names WRAPPERS =
      new Names(
          """
          wrap asList require checkNotNull notNull synchronized unmodifiable checked newSetFromMap
          getOrDefault orElse firstNonNull defaultIfNull cast stream
          """);

  private static final Names COPIERS = new Names("clone copy deepCopy to collect");

  private static final Names STORES =
      new Names("<init> add put set offer push of as new singleton nCopies fill merge copy");

  private static final Names COLLECTION_UTILITIES =
      new Names("java/util/ com/google/common/collect/ kotlin/collections/");

  private final Types types;

  LibraryCalls(Types types) {
    this.types = types;
  }

  boolean changesReceiver(MethodInsnNode call) {
    Type owner = Type.getObjectType(call.owner);
    if (READ_ONLY_OWNERS.include(call.owner) || call.name.equals("getClass")) {
      return false;
    }
    if (types.is(owner, Iterator.class) && !types.isChangedByAnyUse(owner)) {
      return ITERATOR_WRITERS.include(call.name);
    }
    if (call.name.equals("write")) {
      return !types.is(owner, Writable.class);
    }
    return types.isChangedByAnyUse(owner)
        || comparesThroughScratchKeys(call)
        || call.name.startsWith("getAnd")
        || WRITERS_THAT_SOUND_LIKE_READERS.include(call.name)
        || !READERS.includeVerbOf(call.name);
  }

  /** The position does not count the receiver. */
  boolean changesArgument(MethodInsnNode call, int position, Type actual) {
    Type declared = Type.getArgumentTypes(call.desc)[position];
    if (!types.isData(declared)) {
      return true;
    }
    if (call.name.equals("arraycopy")) {
      return position == 2;
    }
    if (call.getOpcode() == Opcodes.INVOKESTATIC && FILL_FIRST.includeVerbOf(call.name)) {
      return position == 0;
    }
    if (call.name.equals("get")) { // A buffer's bulk read, or a map file's look-up.
      return declared.getSort() == Type.ARRAY
          || (position == 1 && types.is(actual, Writable.class));
    }
    // Parsers take their input as an array too, under names such as readValue.
    boolean reads = call.name.equals("readFully") || call.name.equals("readLine");
    boolean transforms = call.desc.equals("([B)[B"); // As digest(input) does.
    return reads || (FILL_BUFFERS.include(call.name) && !transforms);
  }

  /** Returns whether the result may be the receiver, a part of it or a view of it. */
  boolean exposesReceiver(MethodInsnNode call) {
    return !COPIERS.includeVerbOf(call.name);
  }

  /** Returns whether the result, or the new object, may be an argument or a view of one. */
  boolean exposesArguments(MethodInsnNode call) {
    return WRAPPERS.includeVerbOf(call.name);
  }

  /** Returns whether the receiver's elements go into a new container, or to a function. */
  boolean handsOutElements(MethodInsnNode call) {
    return !exposesReceiver(call) || call.desc.contains("Ljava/util/function/");
  }

  /** Returns whether the arguments, or their elements, end up in a container. */
  boolean storesArguments(MethodInsnNode call) {
    return call.name.equals("arraycopy")
        || (STORES.includeVerbOf(call.name)
            && (COLLECTION_UTILITIES.include(call.owner)
                || types.isContainer(Type.getObjectType(call.owner))));
  }

  /** The general comparator reads both keys into objects that it keeps. */
  private static boolean comparesThroughScratchKeys(MethodInsnNode call) {
    return call.desc.equals("([BII[BII)I")
        && (call.owner.equals("org/apache/hadoop/io/WritableComparator")
            || call.owner.equals("org/apache/hadoop/io/RawComparator"));
  }
}
