package io.foldmill.engine.placement;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What is assumed of objects by their type. A type has the traits of its library supertypes. */
final class Types {
  /** Never changes, or not in a way that shows in a job's output. */
  private static final Names VALUES =
      new Names(
          """
          java/lang/String java/lang/Integer java/lang/Long java/lang/Short java/lang/Byte
          java/lang/Double java/lang/Float java/lang/Boolean java/lang/Character java/lang/Class
          java/lang/ThreadLocal java/lang/ClassValue java/lang/ClassLoader java/math/ java/time/
          java/io/File java/nio/file/Path java/nio/charset/Charset java/net/URI java/net/URL
          java/net/InetAddress java/util/UUID java/util/Locale java/util/Currency
          java/util/TimeZone java/util/ResourceBundle java/util/regex/Pattern java/util/logging/
          java/util/Base64$Encoder java/util/Base64$Decoder java/util/HexFormat
          java/util/concurrent/ThreadLocalRandom java/security/SecureRandom java/lang/System$Logger
          org/slf4j/ org/apache/log4j/ org/apache/logging/ org/apache/commons/logging/
          org/apache/hadoop/fs/Path org/apache/hadoop/io/NullWritable org/apache/avro/Schema
          org/apache/avro/Schema$Field org/apache/parquet/schema/Type
          org/apache/parquet/example/data/GroupFactory org/apache/commons/csv/CSVFormat
          org/apache/commons/lang3/time/FastDateFormat org/apache/commons/lang/time/FastDateFormat
          org/joda/time/DateTime org/joda/time/LocalDate org/joda/time/DateTimeZone
          org/joda/time/format/DateTimeFormatter com/google/gson/Gson com/google/gson/JsonParser
          com/google/common/base/Splitter com/google/common/base/Joiner
          com/google/common/base/CharMatcher com/google/common/hash/HashFunction
          com/google/common/io/BaseEncoding com/google/re2j/Pattern
          com/fasterxml/jackson/databind/ObjectReader com/fasterxml/jackson/databind/ObjectWriter
          com/fasterxml/jackson/core/type/TypeReference java/lang/reflect/Type
          scala/util/matching/Regex kotlin/text/Regex
          """);

  /** Made for use by many threads, though the driver may have set it up. */
  private static final Names SERVICES =
      new Names(
          """
          com/fasterxml/jackson/databind/ObjectMapper com/fasterxml/jackson/core/JsonFactory
          org/codehaus/jackson/map/ObjectMapper org/codehaus/jackson/JsonFactory
          org/apache/avro/generic/GenericData org/apache/avro/io/EncoderFactory
          org/apache/avro/io/DecoderFactory org/apache/hadoop/fs/FileSystem
          org/apache/lucene/analysis/Analyzer
          """);

  /** Holds no data, and means something only among the threads of one JVM. */
  private static final Names SYNCHRONIZERS =
      new Names(
          """
          java/util/concurrent/CountDownLatch java/util/concurrent/CyclicBarrier
          java/util/concurrent/Semaphore java/util/concurrent/Phaser java/util/concurrent/locks/
          """);

  /** Keeps the state of one use in itself, and nothing that the next use needs. */
  private static final Names TOOLS =
      new Names(
          """
          java/text/Format java/text/BreakIterator java/util/Calendar java/util/regex/Matcher
          java/security/MessageDigest java/util/zip/Checksum java/nio/charset/CharsetDecoder
          java/nio/charset/CharsetEncoder
          """);

  /** Changed even by methods whose names say that they only read. */
  private static final Names CURSORS =
      new Names("java/nio/Buffer java/util/Random java/lang/AutoCloseable java/io/DataInput");

  private static final Names BUFFERS =
      new Names(
          """
          org/apache/hadoop/io/Writable java/lang/StringBuilder java/lang/StringBuffer
          org/apache/avro/mapred/AvroWrapper
          """);

  private static final Names CONTAINERS =
      new Names(
          """
          java/lang/Iterable java/util/Map java/util/Map$Entry java/util/Optional
          java/util/concurrent/atomic/AtomicReference com/google/common/collect/ gnu/trove/
          scala/collection/ org/apache/hadoop/io/ArrayWritable
          """);

  /** A library that takes one of these reads it, unless the method's name says otherwise. */
  private static final Names DATA =
      new Names(
          """
          java/lang/CharSequence java/lang/Comparable java/lang/Throwable java/util/Comparator
          java/util/BitSet java/util/function/ org/apache/hadoop/io/Writable
          org/apache/hadoop/fs/PathFilter org/apache/avro/generic/GenericContainer
          """);

  private static final Names ATOMICS = new Names("java/util/concurrent/atomic/");

  private final Program program;
  private final Map<String, Boolean> values = new HashMap<>();

  Types(Program program) {
    this.program = program;
  }

  /** Returns whether objects of this type can be shared with no further thought. */
  boolean isValue(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return type.getSort() != Type.ARRAY;
    }
    String name = type.getInternalName();
    Boolean known = values.get(name);
    if (known == null) {
      values.put(name, true); // An enum may refer to itself.
      known = has(name, VALUES) || isPlainEnum(name);
      values.put(name, known);
    }
    return known;
  }

  boolean isThreadLocal(Type type) {
    return is(type, ThreadLocal.class);
  }

  boolean isService(Type type) {
    return has(type, SERVICES);
  }

  boolean isSynchronizer(Type type) {
    return has(type, SYNCHRONIZERS);
  }

  boolean isTool(Type type) {
    return has(type, TOOLS);
  }

  /** Returns whether code usually fills such an object right before it reads it. */
  boolean isScratch(Type type) {
    return isTool(type) || (has(type, BUFFERS) && !isContainer(type));
  }

  boolean isChangedByAnyUse(Type type) {
    return isTool(type) || has(type, CURSORS);
  }

  boolean isContainer(Type type) {
    return has(type, CONTAINERS);
  }

  boolean isAtomic(Type type) {
    return has(type, ATOMICS);
  }

  /** Returns whether such an object stands for one number, text or record that can be replaced. */
  boolean holdsOneValue(Type type) {
    return has(type, BUFFERS) || isAtomic(type) || is(type, BitSet.class);
  }

  /** Returns whether a library would only read a parameter of this type. */
  boolean isData(Type type) {
    boolean untyped = type.getSort() == Type.ARRAY || isObject(type);
    return untyped
        || ((has(type, DATA) || isContainer(type))
            && !isChangedByAnyUse(type)
            && !is(type, Appendable.class));
  }

  boolean is(Type type, Class<?> parent) {
    return type.getSort() == Type.OBJECT && program.isSubtype(type.getInternalName(), parent);
  }

  static boolean isObject(Type type) {
    return type.getDescriptor().equals("Ljava/lang/Object;");
  }

  private boolean isPlainEnum(String name) {
    if (!program.isSubtype(name, Enum.class)) {
      return false;
    }
    UserClass type = program.userClass(name);
    if (type == null) {
      return true;
    }
    for (UserField field : type.fields) {
      if (!field.is(Opcodes.ACC_STATIC)
          && !(field.is(Opcodes.ACC_FINAL) && isValue(field.type()))) {
        return false;
      }
    }
    return true;
  }

  private boolean has(Type type, Names trait) {
    return type.getSort() == Type.OBJECT && has(type.getInternalName(), trait);
  }

  private boolean has(String name, Names trait) {
    if (trait.include(name)) {
      return true;
    }
    Class<?> type = program.load(name);
    if (type != null) {
      for (Class<?> parent : Program.supertypes(type)) {
        if (trait.include(Type.getInternalName(parent))) {
          return true;
        }
      }
    }
    return false;
  }
}
