package io.foldmill.client.check;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.JobConf;

/**
 * Takes the key and value classes that a job left unset from the type arguments of its mapper and
 * reducer. A class is inferred only where Hadoop's default cannot be what is written.
 */
public final class TypeInference {
  private final JobShape job;
  private final List<Map.Entry<String, String>> inferred = new ArrayList<>();

  private TypeInference(JobShape job) {
    this.job = job;
  }

  /** Returns the settings to add to a job whose API has been chosen. */
  public static List<Map.Entry<String, String>> of(JobConf conf, ClassLoader loader) {
    TypeInference inference = new TypeInference(new JobShape(conf, loader));
    return Checks.ifVisible(inference::infer);
  }

  private List<Map.Entry<String, String>> infer() {
    for (Slot slot : Slot.values()) {
      boolean mapOutputUnset = job.shuffles() && job.conf.get(slot.mapOutputSetting) == null;
      boolean outputUnset = job.conf.get(slot.outputSetting) == null;
      if (mapOutputUnset || outputUnset) {
        infer(slot, mapOutputUnset, outputUnset);
      }
    }
    return inferred;
  }

  private void infer(Slot slot, boolean mapOutputUnset, boolean outputUnset) {
    Optional<Part> mapper = job.mapper();
    Optional<Class<?>> written =
        mapper.isEmpty() ? Optional.empty() : writtenBy(mapper.get(), slot, job.read(slot));
    String mapOutput = job.mapOutput(slot).name();
    if (job.shuffles()) {
      Class<?> needed = slot == Slot.KEY ? WritableComparable.class : Writable.class;
      if (mapOutputUnset && replaces(written, job.mapOutput(slot), needed)) {
        mapOutput = written.orElseThrow().getName();
      }
      written = writtenBy(job.reducer(), slot, Optional.ofNullable(job.load(mapOutput)));
    }
    String output = job.output(slot).name();
    // Other formats may give the output classes a meaning of their own.
    boolean plainOutput = job.outputIsText() || job.outputRecordsClasses();
    if (outputUnset && plainOutput && replaces(written, job.output(slot), Writable.class)) {
      output = written.orElseThrow().getName();
      inferred.add(Map.entry(slot.outputSetting, output));
    }
    // Unset, the map output class follows the output class.
    if (mapOutputUnset && !mapOutput.equals(output)) {
      inferred.add(Map.entry(slot.mapOutputSetting, mapOutput));
    }
  }

  private static boolean replaces(Optional<Class<?>> written, Part fallback, Class<?> needed) {
    Class<?> current = fallback.type();
    return written.isPresent()
        && current != null
        && !written.get().isAssignableFrom(current)
        && needed.isAssignableFrom(written.get())
        && !Modifier.isAbstract(written.get().getModifiers());
  }

  private static Optional<Class<?>> writtenBy(Part part, Slot slot, Optional<Class<?>> given) {
    if (part.isIdentity()) {
      return given;
    }
    Optional<Class<?>> declared = part.typeArgument(slot.out());
    Optional<Method> work = part.override(part.verb());
    if (declared.isEmpty() || work.isEmpty() || isTypeChecked(work.get())) {
      return declared;
    }
    return declared.filter(
        type -> Write.in(work.get()).stream().anyMatch(write -> write.gives(slot, type)));
  }

  /** Says whether the compiler held its writes to the type arguments: a raw context takes all. */
  private static boolean isTypeChecked(Method work) {
    Type output = work.getGenericParameterTypes()[2];
    return output instanceof ParameterizedType;
  }
}
