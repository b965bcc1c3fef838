package io.foldmill.engine.placement;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A place that holds references (a field, a parameter or a method's result), with all that the code
 * does to an object that it finds there, or to a part of that object.
 */
final class Holder {
  /** Where the object goes next. */
  final Set<Holder> successors = new HashSet<>();

  /** The library methods that are called on it. */
  final Set<MethodInsnNode> calls = new HashSet<>();

  /** The calls of the user's own methods that get it as an operand. */
  final Set<AbstractInsnNode> handedTo = new HashSet<>();

  /** The library calls and concatenations that get it as an argument, and leave it unchanged. */
  final Set<AbstractInsnNode> shownTo = new HashSet<>();

  /** Where a field or an element of it is read, and where anything writes into it. */
  final Set<AbstractInsnNode> accesses = new HashSet<>();

  /** The types under which it is put into containers or arrays. */
  final Set<Type> storedAs = new HashSet<>();

  /** Its elements are put into other containers, or handed to a function. */
  boolean spread;

  /** It is called through an abstract method, so that its class decides what runs. */
  boolean dispatched;

  boolean changed;
}
