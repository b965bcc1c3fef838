package io.foldmill.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.foldmill.Job;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Holds the surface of {@link Job} against the bytecode of Hadoop's. */
class SurfaceTest {
  private static final Class<?> HADOOPS = org.apache.hadoop.mapreduce.Job.class;
  private static final String HADOOPS_NAME = Type.getInternalName(HADOOPS);
  private static final Set<String> LIFECYCLE = Set.of("state", "status", "statustime", "cluster");

  @Test
  void nothingThatUsesHadoopsLifecycleIsInherited() throws IOException {
    ClassNode hadoops = read(HADOOPS.getResourceAsStream("Job.class"));
    List<Method> stateful = publicMethodsUsing(hadoops, LIFECYCLE::contains);

    assertThat(stateful).hasSizeGreaterThan(60);
    assertThat(stateful).allMatch(method -> ours(method).getDeclaringClass() != HADOOPS);
  }

  @Test
  void everyFactoryGivesOurJob() {
    assertThat(Arrays.stream(HADOOPS.getMethods()).filter(m -> m.getName().equals("getInstance")))
        .hasSize(7)
        .allMatch(factory -> ours(factory).getReturnType() == Job.class);
  }

  @Test
  void allOfTheSurfaceOfVersionTwoIsThere() throws IOException {
    ClassNode old;
    try (ZipFile jar = new ZipFile("target/oracles/hadoop-mapreduce-client-core-2.2.0.jar")) {
      old = read(jar.getInputStream(jar.getEntry(HADOOPS_NAME + ".class")));
    }
    Set<String> present = new HashSet<>();
    Arrays.stream(Job.class.getFields()).forEach(field -> present.add(field.getName()));
    Arrays.stream(Job.class.getMethods())
        .forEach(method -> present.add(method.getName() + Type.getMethodDescriptor(method)));
    Arrays.stream(Job.class.getConstructors())
        .forEach(creator -> present.add("<init>" + Type.getConstructorDescriptor(creator)));

    List<String> wanted = new ArrayList<>();
    old.fields.stream().filter(f -> isPublic(f.access)).forEach(f -> wanted.add(f.name));
    old.methods.stream().filter(m -> isPublic(m.access)).forEach(m -> wanted.add(m.name + m.desc));
    wanted.removeIf(member -> member.startsWith("getJobSubmitter")); // Returns a hidden type.

    assertThat(wanted).hasSizeGreaterThan(80);
    assertThat(present).containsAll(wanted);
  }

  @Test
  void aCallInTheWrongStateNamesItselfAndTheState() throws IOException {
    Job defined = new Job();
    JobStatus status =
        new JobStatus(
            new JobID("x", 1),
            0,
            0,
            0,
            0,
            JobStatus.State.RUNNING,
            JobPriority.LOW,
            "",
            "",
            "",
            "");
    Job submitted = Job.getInstance(status, new Configuration());
    Set<String> eitherState =
        Set.of(
            "getJobName",
            "getCluster",
            "close",
            "toString",
            "setPriority",
            "setPriorityAsInteger",
            "waitForCompletion");

    for (Method method :
        publicMethodsUsing(read(HADOOPS.getResourceAsStream("Job.class")), "state"::equals)) {
      String name = method.getName();
      if (!eitherState.contains(name)) {
        boolean defines = name.matches("(set|add|create)[A-Z].*|submit");
        Object[] arguments =
            Arrays.stream(method.getParameterTypes())
                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                .toArray();
        assertThatThrownBy(() -> method.invoke(defines ? submitted : defined, arguments), name)
            .cause()
            .isInstanceOf(IllegalStateException.class)
            .hasMessageContainingAll(name, "state " + (defines ? "RUNNING" : "DEFINE"));
      }
    }
  }

  /** Returns the public instance methods that reach such a field, directly or through others. */
  private static List<Method> publicMethodsUsing(ClassNode type, Predicate<String> field) {
    Set<String> users = new HashSet<>();
    for (boolean grew = true; grew; ) {
      grew = false;
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode step : method.instructions) {
          boolean uses =
              step instanceof FieldInsnNode access
                  ? access.owner.equals(type.name) && field.test(access.name)
                  : step instanceof MethodInsnNode call
                      && call.owner.equals(type.name)
                      && users.contains(call.name + call.desc);
          grew |= uses && users.add(method.name + method.desc);
        }
      }
    }
    return Arrays.stream(HADOOPS.getMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .filter(method -> users.contains(method.getName() + Type.getMethodDescriptor(method)))
        .toList();
  }

  private static Method ours(Method hadoops) {
    try {
      return Job.class.getMethod(hadoops.getName(), hadoops.getParameterTypes());
    } catch (NoSuchMethodException e) {
      throw new AssertionError(e);
    }
  }

  private static boolean isPublic(int access) {
    return (access & Opcodes.ACC_PUBLIC) != 0;
  }

  private static ClassNode read(InputStream bytecode) throws IOException {
    try (bytecode) {
      ClassNode node = new ClassNode();
      new ClassReader(bytecode).accept(node, 0);
      return node;
    }
  }
}
