package io.foldmill.engine.placement;

import io.foldmill.client.Origin;
import io.foldmill.client.Split;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** What a job's own settings and its splits say about its tasks. Class names are internal ones. */
final class JobSettings {
  /** What separates class names in lists, in join expressions and in JSON. */
  private static final String SEPARATORS = ",;:=()[]{}\"' \t\r\n";

  /** A longer word is serialized data. */
  private static final int MAX_CLASS_NAME = 255;

  private static final List<String> ENVIRONMENT_KEYS =
      List.of(MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV, "mapred.child.env");

  /** The user's classes that the job names. */
  final Set<String> classes = new TreeSet<>();

  /** Those of them that a map may run. */
  final Set<String> ofMaps = new TreeSet<>();

  /** Those of them that a reduce may run. */
  final Set<String> ofReduces = new TreeSet<>();

  /** The key of a setting that gives the tasks environment variables. */
  @Nullable String environmentKey;

  /** The key of a setting that names a database inside the submitting JVM. */
  @Nullable String databaseKey;

  private final Program program;
  private final Set<String> ofBoth = new HashSet<>();

  JobSettings(JobConf conf, List<Split> splits, Program program) throws IOException {
    this.program = program;
    for (Map.Entry<String, String> setting : conf) {
      String key = setting.getKey();
      String value = setting.getValue();
      // Most values are numbers and flags, which are cheaper to rule out than to trace.
      if ((!isPlain(value) || key.contains(".env.")) && !Origin.of(conf, key).isHadoops()) {
        read(key, value.contains("${") ? conf.get(key, value) : value);
      }
    }
    DataInputBuffer in = new DataInputBuffer();
    for (Split split : splits) {
      in.reset(split.bytes(), split.bytes().length);
      add(Text.readString(in), ofMaps);
    }
    ofMaps.addAll(ofBoth);
    ofReduces.addAll(ofBoth);
    classes.addAll(ofMaps);
    classes.addAll(ofReduces);
  }

  /** Returns whether a JDBC address is one of a database with no server. */
  static boolean namesEmbeddedDatabase(String text) {
    return text.startsWith("jdbc:")
        && !text.contains("://")
        && (text.contains(":mem")
            || text.startsWith("jdbc:h2:")
            || text.startsWith("jdbc:hsqldb:")
            || text.startsWith("jdbc:derby:"));
  }

  private void read(String key, String value) {
    if (namesEmbeddedDatabase(value)) {
      databaseKey = key;
    }
    if (setsEnvironment(key, value)) {
      environmentKey = key;
    }
    if (key.equals(MRJobConfig.JOB_NAME)) {
      return; // It is often the driver's class name.
    }
    boolean namesClasses = key.contains("class") || key.contains("multipleinputs");
    for (StringTokenizer words = new StringTokenizer(value, SEPARATORS); words.hasMoreTokens(); ) {
      String word = words.nextToken();
      if (isQualifiedName(word) && (namesClasses || isCapitalized(word))) {
        add(word, sideOf(key));
      }
    }
  }

  private void add(String className, Set<String> side) {
    String name = className.replace('.', '/');
    if (!side.contains(name) && program.userType(name) != null) {
      side.add(name);
    }
  }

  private Set<String> sideOf(String key) {
    if (key.endsWith("reduce.class")
        || key.endsWith("reducer.class")
        || key.contains("chain.reducer")
        || key.equals("avro.reducer")) {
      return ofReduces;
    }
    boolean map =
        key.endsWith("map.class")
            || key.contains("mapper")
            || key.contains("combine")
            || key.contains("input");
    return map ? ofMaps : ofBoth;
  }

  /** A cluster's site file sets HADOOP_MAPRED_HOME for all jobs, only to find Hadoop's jars. */
  private static boolean setsEnvironment(String key, String value) {
    for (String prefix : ENVIRONMENT_KEYS) {
      if (key.startsWith(prefix)) {
        return !value.startsWith("HADOOP_MAPRED_HOME=") || value.contains(",");
      }
    }
    return false;
  }

  private static boolean isPlain(String value) {
    return value.isEmpty() || value.equals("true") || value.equals("false") || isNumber(value);
  }

  private static boolean isNumber(String value) {
    return Character.isDigit(value.charAt(0)) && value.indexOf(',') < 0 && value.indexOf(';') < 0;
  }

  private static boolean isQualifiedName(String word) {
    if (word.length() > MAX_CLASS_NAME || !Character.isJavaIdentifierStart(word.charAt(0))) {
      return false;
    }
    for (int i = 1; i < word.length(); i++) {
      if (word.charAt(i) != '.' && !Character.isJavaIdentifierPart(word.charAt(i))) {
        return false;
      }
    }
    return !word.endsWith(".");
  }

  private static boolean isCapitalized(String name) {
    return Character.isUpperCase(name.charAt(name.lastIndexOf('.') + 1)) || name.contains("$");
  }
}
