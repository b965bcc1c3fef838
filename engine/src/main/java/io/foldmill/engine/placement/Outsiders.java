package io.foldmill.engine.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds the methods outside a job's tasks that touch given static fields, directly or through a
 * method that the tasks use too. It searches the jars and folders of the tasks and of the driver,
 * but only where Java's access rules would allow a use.
 */
final class Outsiders {
  /** Bounds the time spent on a huge jar. */
  private static final int MAX_CLASSES = 5000;

  private final Program program;
  private final Reach tasks;
  private final Set<UserField> fields;

  /** For each method of the tasks that others could call, the fields that it leads to. */
  private final Map<UserMethod, Set<UserField>> doors = new HashMap<>();

  private final Set<String> memberNames = new HashSet<>();

  /** Each accepts the entries of a jar or a folder that may use one of the members. */
  private final Map<String, Predicate<String>> scopes = new HashMap<>();

  private final Set<String> suspects = new LinkedHashSet<>();
  private int searched;

  Outsiders(Program program, Reach tasks, Set<UserField> fields) {
    this.program = program;
    this.tasks = tasks;
    this.fields = fields;
    for (UserField field : fields) {
      expose(field.owner, field.code.name, field.code.access);
    }
    for (UserMethod method : tasks.all()) {
      for (AbstractInsnNode instruction : method.code.instructions) {
        UserField field = Statics.accessedBy(program, instruction);
        if (field != null && fields.contains(field)) {
          addDoors(method, field);
        }
      }
    }
  }

  /** Returns whether a method belongs to a mapper or a reducer, and not to a driver within it. */
  static boolean isOfTask(UserMethod method) {
    boolean ofObject = !method.is(Opcodes.ACC_STATIC) || method.is(Opcodes.ACC_SYNTHETIC);
    if (!ofObject || Callbacks.mayDrive(method)) {
      return false;
    }
    return Stream.of(
            Mapper.class,
            Reducer.class,
            org.apache.hadoop.mapred.Mapper.class,
            org.apache.hadoop.mapred.Reducer.class)
        .anyMatch(task -> task.isAssignableFrom(method.owner.type));
  }

  /** Returns the outside methods that touch each field; the origins are file addresses. */
  Map<UserField, List<UserMethod>> search(Collection<String> origins) throws IOException {
    for (String origin : fields.isEmpty() ? List.<String>of() : origins) {
      Path path = Path.of(URI.create(origin.replace(" ", "%20")));
      if (Files.isDirectory(path)) {
        searchFolder(path);
      } else {
        searchJar(path);
      }
    }
    Map<UserField, List<UserMethod>> users = new LinkedHashMap<>();
    for (String name : suspects) {
      UserClass type = program.userClass(name);
      for (UserMethod method : type == null ? List.<UserMethod>of() : type.methods) {
        if (!tasks.all().contains(method)) {
          for (UserField field : touchedBy(method)) {
            users.computeIfAbsent(field, unused -> new ArrayList<>()).add(method);
          }
        }
      }
    }
    return users;
  }

  private void addDoors(UserMethod accessor, UserField field) {
    Deque<UserMethod> next = new ArrayDeque<>(List.of(accessor));
    while (!next.isEmpty()) {
      UserMethod method = next.remove();
      if (!isEntryOfTask(method)
          && doors.computeIfAbsent(method, unused -> new HashSet<>()).add(field)) {
        expose(method.owner, method.code.name, method.code.access);
        next.addAll(tasks.graph().callsTo(method).values());
      }
    }
  }

  /** Other code that calls map or setup runs a task of its own, and shares nothing by that. */
  private static boolean isEntryOfTask(UserMethod method) {
    return method.code.name.equals("<clinit>")
        || (isOfTask(method)
            && (method.code.name.equals("<init>") || new Callbacks(method.owner).include(method)));
  }

  private void expose(UserClass owner, String member, int access) {
    String name = Type.getInternalName(owner.type);
    int packageEnd = name.lastIndexOf('/') + 1;
    int nestEnd = name.indexOf('$', packageEnd);
    memberNames.add(member.equals("<init>") ? name : member);
    if ((access & Opcodes.ACC_PRIVATE) != 0) {
      String host = nestEnd < 0 ? name : name.substring(0, nestEnd);
      scopes.put(host, entry -> entry.startsWith(host));
    } else if ((access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) == 0) {
      String folder = name.substring(0, packageEnd);
      scopes.put(folder, entry -> entry.startsWith(folder) && entry.indexOf('/', packageEnd) < 0);
    } else {
      scopes.put("*", entry -> true);
    }
  }

  private void searchFolder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : (Iterable<Path>) files::iterator) {
        String entry = folder.relativize(file).toString().replace('\\', '/');
        if (isInScope(entry)) {
          consider(entry, Files.readAllBytes(file));
        }
      }
    }
  }

  private void searchJar(Path file) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      for (ZipEntry entry : jar.stream().filter(e -> isInScope(e.getName())).toList()) {
        consider(entry.getName(), jar.getInputStream(entry).readAllBytes());
      }
    }
  }

  private boolean isInScope(String entry) {
    return entry.endsWith(".class")
        && scopes.values().stream().anyMatch(scope -> scope.test(entry))
        && !Libraries.ownName(entry);
  }

  /** A class that uses a member has its name in its constant pool, which spares parsing most. */
  private void consider(String entry, byte[] classFile) throws IOException {
    if (++searched > MAX_CLASSES) {
      throw new IOException("more than " + MAX_CLASSES + " classes could use its static fields");
    }
    String text = new String(classFile, UTF_8);
    if (memberNames.stream().anyMatch(text::contains)) {
      suspects.add(entry.substring(0, entry.length() - ".class".length()));
    }
  }

  private Set<UserField> touchedBy(UserMethod method) {
    Set<UserField> touched = new HashSet<>();
    for (AbstractInsnNode instruction : method.code.instructions) {
      AbstractInsnNode use =
          instruction instanceof InvokeDynamicInsnNode site ? Lambda.callBehind(site) : instruction;
      if (use instanceof FieldInsnNode access && memberNames.contains(access.name)) {
        UserField field = Statics.accessedBy(program, access);
        if (field != null && fields.contains(field)) {
          touched.add(field);
        }
      } else if (use instanceof MethodInsnNode call) {
        doors.forEach(
            (door, behind) -> {
              if (enters(call, door)) {
                touched.addAll(behind);
              }
            });
      }
    }
    return touched;
  }

  private boolean enters(MethodInsnNode call, UserMethod door) {
    if (!call.name.equals(door.code.name) || !call.desc.equals(door.code.desc)) {
      return false;
    }
    return Reach.isVirtual(call)
        ? program.userType(call.owner) != null
            && program.areRelated(call.owner, Type.getInternalName(door.owner.type))
        : door.equals(program.method(call.owner, call.name, call.desc));
  }
}
