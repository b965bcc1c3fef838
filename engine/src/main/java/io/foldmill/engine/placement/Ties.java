package io.foldmill.engine.placement;

import java.io.IOException;
import java.net.URLClassLoader;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Looks for what ties a job's tasks to the submitting JVM, so that workers would go wrong. */
final class Ties {
  /** Foldmill's frames between a driver and the engine. */
  private static final Names WAYS_IN = new Names("io/foldmill/cli/ io/foldmill/hadoop/");

  /**
   * What decides, besides the code, whether a job is tied.
   *
   * @param keyClass the internal name of the map output key's class
   * @param drivers the jars and folders of the code that submits the job
   */
  record Shape(int maps, int reduces, String keyClass, Set<String> drivers) {
    /** Returns a key for a map, which is far quicker in a cold JVM than a record's own hashCode. */
    List<Object> toKey() {
      return List.of(Math.min(maps, 2), Math.min(reduces, 2), keyClass, drivers);
    }
  }

  private final Scan scan;
  private final JobSettings settings;
  private final Shape shape;

  Ties(Scan scan, JobSettings settings, Shape shape) {
    this.scan = scan;
    this.settings = settings;
    this.shape = shape;
  }

  /** Returns where the user's classes on the current thread's stack come from. */
  static Set<String> originsOfCallers() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getDeclaringClass)
                    .filter(
                        type ->
                            !Libraries.own(type) && !WAYS_IN.include(Type.getInternalName(type)))
                    .map(Libraries::origin)
                    .filter(origin -> origin.startsWith("file:"))
                    .collect(Collectors.toCollection(TreeSet::new)));
  }

  /** Returns the first tie of any kind, or null. */
  @Nullable String find() throws IOException {
    String tie = findHard();
    tie = tie == null ? findBetweenTasks() : tie;
    return tie == null ? findWithDriver() : tie;
  }

  /** Returns why workers cannot run the job at all, or null. */
  @Nullable String findHard() {
    if (!isLoadableElsewhere(Ties.class)) {
      return "another JVM could not load Foldmill";
    }
    for (UserMethod method : scan.tasks().all()) {
      if (!isLoadableElsewhere(method.owner.type)) {
        return "another JVM could not load " + method.owner.type.getName();
      }
    }
    return shape.reduces() > 1
        ? new KeyHash(scan).findInstability(shape.keyClass(), settings.classes)
        : null;
  }

  private static boolean isLoadableElsewhere(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return Libraries.origin(type).startsWith("file:")
        && !type.getModule().isNamed()
        && (loader instanceof URLClassLoader || ClassLoader.getSystemClassLoader().equals(loader));
  }

  /** Under Hadoop's local runner, a task finds in a static field what the earlier ones left. */
  private @Nullable String findBetweenTasks() {
    if (scan.statics().changed().isEmpty()) {
      return null;
    }
    Statics maps = new Scan(scan.program, settings.ofMaps).statics();
    Statics reduces =
        new Scan(scan.program, shape.reduces() > 0 ? settings.ofReduces : Set.of()).statics();
    for (StaticUse use : scan.statics().changed()) {
      StaticUse inMaps = maps.of(use.field);
      StaticUse inReduces = reduces.of(use.field);
      if (inMaps != null && inMaps.changes() && inReduces != null && !inReduces.fills()) {
        return "maps pass the static field " + use.field + " on to reduces";
      }
      int tasks = (inMaps == null ? 0 : shape.maps()) + (inReduces == null ? 0 : shape.reduces());
      if (tasks > 1 && (use.accumulates(scan.tasks()) || marksTheFirstTime(use))) {
        return "each task goes on from what the others left in the static field " + use.field;
      }
    }
    return null;
  }

  /** A flag that guards no table in memory guards output, as one that skips a header does. */
  private boolean marksTheFirstTime(StaticUse use) {
    return use.isOneWayFlag()
        && scan.statics().changed().stream()
            .allMatch(other -> other.isOneWayFlag() || other.isFixedScratch());
  }

  private @Nullable String findWithDriver() throws IOException {
    Set<UserField> fields = new LinkedHashSet<>();
    Set<String> origins = new LinkedHashSet<>(shape.drivers());
    for (UserMethod method : scan.tasks().all()) {
      origins.add(Libraries.origin(method.owner.type));
      for (AbstractInsnNode instruction : method.code.instructions) {
        UserField field = Statics.accessedBy(scan.program, instruction);
        if (field != null && mayDifferElsewhere(field) && isUsed(field, instruction)) {
          if (scan.types.isSynchronizer(field.type())) {
            return "tasks meet at the static field " + field;
          }
          if (FileSystem.class.isAssignableFrom(method.owner.type) && isChanged(field)) {
            return "the driver's file system shares the static field " + field + " with the tasks";
          }
          fields.add(field);
        }
      }
    }
    Map<UserField, List<UserMethod>> outsiders =
        new Outsiders(scan.program, scan.tasks(), fields).search(origins);
    for (UserField field : fields) {
      List<UserMethod> users = outsiders.get(field);
      if (users != null && isShared(field, users)) {
        return users.get(0) + " shares the static field " + field + " with the tasks";
      }
    }
    return null;
  }

  /** An initializer that merely sets a field, which the tasks never look at, is no use of it. */
  private boolean isUsed(UserField field, AbstractInsnNode access) {
    return access.getOpcode() == Opcodes.GETSTATIC || scan.statics().of(field) != null;
  }

  private boolean mayDifferElsewhere(UserField field) {
    return !field.is(Opcodes.ACC_FINAL) || !scan.types.isValue(field.type()) || varies(field);
  }

  private boolean isChanged(UserField field) {
    StaticUse use = scan.statics().of(field);
    return use != null && use.changes();
  }

  /** Returns whether data may pass through a field, between the tasks and these methods. */
  private boolean isShared(UserField field, List<UserMethod> users) {
    Type type = field.type();
    if (scan.types.isScratch(type) && users.stream().allMatch(Outsiders::isOfTask)) {
      return false; // The tasks of other jobs use the same buffer.
    }
    if (isSettingIn(scan, field) && users.stream().allMatch(user -> assignsItsOwn(user, field))) {
      return false;
    }
    if ((isChanged(field) && !scan.types.isTool(type)) || varies(field)) {
      return true;
    }
    if (scan.types.isService(type)) {
      return !users.stream().allMatch(Outsiders::isOfTask);
    }
    Reach reach = Reach.ofMethods(scan.program, users);
    if (!reach.isComplete()) {
      return true;
    }
    StaticUse use = new Statics(scan.program, scan.types, reach).of(field);
    return use == null
        || (scan.types.isTool(type) ? use.configures() : use.changes())
        || users.stream().anyMatch(use::isReturnedBy);
  }

  /** Returns whether a method is another job's task, which sets the field for itself. */
  private boolean assignsItsOwn(UserMethod user, UserField field) {
    return Outsiders.isOfTask(user)
        && isSettingIn(
            new Scan(scan.program, Set.of(Type.getInternalName(user.owner.type))), field);
  }

  private static boolean isSettingIn(Scan code, UserField field) {
    StaticUse use = code.statics().of(field);
    return use != null && use.isSetting(code.tasks());
  }

  /** Returns whether each JVM starts with a different value there, where one would be expected. */
  private boolean varies(UserField field) {
    return field.startsUnrepeatably() && !scan.types.is(field.type(), Random.class);
  }
}
