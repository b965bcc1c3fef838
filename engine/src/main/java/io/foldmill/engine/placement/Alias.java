package io.foldmill.engine.placement;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** A reference on the stack or in a local variable, with the holders that it may have come from. */
final class Alias extends BasicValue {
  private final Set<Holder> sources;

  Alias(Type type, Set<Holder> sources) {
    super(type);
    this.sources = sources;
  }

  static Set<Holder> sourcesOf(@Nullable BasicValue value) {
    return value instanceof Alias alias ? alias.sources : Set.of();
  }

  static Set<Holder> union(Set<Holder> some, Set<Holder> others) {
    if (some.containsAll(others)) {
      return some;
    }
    Set<Holder> all = new HashSet<>(some);
    all.addAll(others);
    return all;
  }

  /** Returns what a variable holds where two paths meet. */
  Alias merge(Alias other) {
    Type type = getType();
    if (type.equals(BasicInterpreter.NULL_TYPE)) {
      type = other.getType();
    } else if (!type.equals(other.getType())
        && !other.getType().equals(BasicInterpreter.NULL_TYPE)) {
      type = REFERENCE_VALUE.getType();
    }
    return new Alias(type, union(sources, other.sources));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Alias alias
        && getType().equals(alias.getType())
        && sources.equals(alias.sources);
  }

  @Override
  public int hashCode() {
    return 31 * getType().hashCode() + sources.hashCode();
  }
}
