package io.foldmill.engine.placement;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One reading of a job's task code. Each step is taken when it is first needed. */
final class Scan {
  final Program program;
  final Types types;
  private final Collection<String> roots;
  private @Nullable Reach tasks;
  private @Nullable Statics statics;

  Scan(Program program, Collection<String> roots) {
    this.program = program;
    this.types = new Types(program);
    this.roots = roots;
  }

  Reach tasks() {
    if (tasks == null) {
      tasks = Reach.ofClasses(program, roots);
    }
    return tasks;
  }

  Statics statics() {
    if (statics == null) {
      statics = new Statics(program, types, tasks());
    }
    return statics;
  }
}
