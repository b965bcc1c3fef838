package io.foldmill.engine.placement;

import io.foldmill.client.JobSpec;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** What is known of one job. The scan's results are kept for the next job of the same classes. */
final class Evidence {
  /** Holds only text, so a class loader that is otherwise unused can go. */
  private static final Map<ClassLoader, Memory> MEMORIES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final class Memory {
    final Map<Set<String>, Findings> findings = new ConcurrentHashMap<>();
    final Map<List<Object>, Optional<String>> ties = new ConcurrentHashMap<>();
  }

  final JobSettings settings;
  final Findings findings;
  private final JobSpec spec;
  private final JobConf conf;
  private final Scan scan;
  private final Memory memory;

  Evidence(JobSpec spec, JobConf conf) throws IOException {
    this.spec = spec;
    this.conf = conf;
    Program program = new Program(conf.getClassLoader());
    settings = new JobSettings(conf, spec.splits(), program);
    scan = new Scan(program, settings.classes);
    ClassLoader definer = innermostDefiner(conf.getClassLoader(), program, settings.classes);
    memory = MEMORIES.getOrDefault(definer, new Memory());
    MEMORIES.put(definer, memory);
    Findings known = memory.findings.get(settings.classes);
    findings = known == null ? new Findings(scan) : known;
    memory.findings.put(settings.classes, findings);
  }

  /** Returns why the tasks must stay in the submitting JVM, or null. */
  @Nullable String tie() throws IOException {
    if (findings.propertyWrite != null) {
      return findings.propertyWrite;
    }
    Ties.Shape shape = shape();
    List<Object> key = List.of(settings.ofMaps, settings.ofReduces, shape.toKey());
    Optional<String> tie = memory.ties.get(key);
    if (tie == null) {
      tie = Optional.ofNullable(new Ties(scan, settings, shape).find());
      memory.ties.put(key, tie);
    }
    return tie.orElse(null);
  }

  /** Returns why workers cannot run the job even if the user asks for them, or null. */
  @Nullable String hardTie() {
    return new Ties(scan, settings, shape()).findHard();
  }

  /** Each job may have a loader of its own, while its classes come from one that lasts. */
  private static ClassLoader innermostDefiner(ClassLoader job, Program program, Set<String> names) {
    Set<ClassLoader> definers = new HashSet<>();
    for (String name : names) {
      definers.add(Objects.requireNonNull(program.load(name)).getClassLoader());
    }
    for (ClassLoader loader = job; loader != null; loader = loader.getParent()) {
      if (definers.contains(loader)) {
        return loader;
      }
    }
    return job;
  }

  private Ties.Shape shape() {
    String key =
        conf.getTrimmed(
            MRJobConfig.MAP_OUTPUT_KEY_CLASS,
            conf.getTrimmed(MRJobConfig.OUTPUT_KEY_CLASS, Object.class.getName()));
    return new Ties.Shape(
        spec.splits().size(),
        conf.getNumReduceTasks(),
        key.replace('.', '/'),
        Ties.originsOfCallers());
  }
}
