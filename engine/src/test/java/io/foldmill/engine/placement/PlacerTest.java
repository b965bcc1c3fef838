package io.foldmill.engine.placement;

import static io.foldmill.Placement.SERIAL;
import static io.foldmill.Placement.THREADS;
import static io.foldmill.Placement.WORKERS;
import static io.foldmill.engine.placement.Jobs.place;
import static io.foldmill.engine.placement.Jobs.withMapper;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.client.Setting;
import io.foldmill.engine.placement.HarmlessMappers.WritesAConstant;
import io.foldmill.engine.placement.SelfishMappers.SetsAText;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacerTest {
  static Stream<Class<?>> mappers() {
    return Stream.of(HarmlessMappers.class, SelfishMappers.class, TiedMappers.class)
        .flatMap(group -> Stream.of(group.getDeclaredClasses()));
  }

  @ParameterizedTest
  @MethodSource("mappers")
  void placesAMapperByWhatItsCodeDoes(Class<?> mapper) throws IOException {
    Expect expected = mapper.getAnnotation(Expect.class);

    Placer.Decision decision = place(withMapper(mapper));

    assertThat(decision.placement()).as("%s: %s", mapper, decision).isEqualTo(expected.value());
    assertThat(decision.reason()).contains(expected.because()).doesNotContain("\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mapreduce.input.multipleinputs.dir.mappers | file:/a;org.Missing,file:/b;%s
          mapreduce.chain.mapper.mapper.class.1      | %s
          mapreduce.aggregate.descriptor.0           | UserDefined,%s
          my.own.parser                              | %s
          """)
  void findsAClassInAnySetting(String key, String value) throws IOException {
    JobConf conf = withMapper(WritesAConstant.class);
    conf.set(key, value.formatted(SetsAText.class.getName()));

    assertThat(place(conf).placement()).isEqualTo(WORKERS);
  }

  @Test
  void findsAClassInAnApplicationsDefaults() throws IOException {
    JobConf conf = withMapper(WritesAConstant.class);
    conf.set("crawler.parser", SetsAText.class.getName(), "crawler-default.xml");

    assertThat(place(conf).placement()).isEqualTo(WORKERS);
  }

  @ParameterizedTest
  @CsvSource({
    "mapreduce.map.env, MODE=fast, WORKERS",
    "mapreduce.reduce.env.LEVEL, 3, WORKERS",
    "mapred.child.env, MODE=fast, WORKERS",
    "mapreduce.map.env, HADOOP_MAPRED_HOME=/opt/hadoop, THREADS",
    "mapreduce.map.java.opts, -Xmx2g, THREADS",
    "mapreduce.jdbc.url, jdbc:h2:mem:test, SERIAL",
    "mapreduce.jdbc.url, jdbc:postgresql://db/test, THREADS",
    "mapreduce.job.cache.files, file:/words.txt#words, THREADS",
    "foldmill.placement, workers, WORKERS",
    "foldmill.placement, serial, SERIAL"
  })
  void placesAJobByItsSettings(String key, String value, String placement) throws IOException {
    JobConf conf = withMapper(WritesAConstant.class);
    conf.set(key, value);

    assertThat(place(conf).placement()).hasToString(placement);
  }

  static class OpensALink extends LineMapper {
    @Override
    Object convert(String line) {
      return new File("words").length();
    }
  }

  @Test
  void aFileOpenedBehindHadoopsBackNeedsAWorkingFolderOnlyIfThereAreLinks() throws IOException {
    JobConf conf = withMapper(OpensALink.class);
    assertThat(place(conf).placement()).isEqualTo(THREADS);

    conf.set(MRJobConfig.CACHE_FILES, "file:/words.txt#words");
    assertThat(place(conf).placement()).isEqualTo(WORKERS);
    assertThat(place(conf).needsLinksInWorkingFolder()).isTrue();
  }

  static class Totals extends LineMapper {
    static long characters;

    @Override
    Object convert(String line) {
      characters += line.length();
      return line;
    }

    static class Shares extends Reducer<Text, Text, Text, Double> {
      @Override
      protected void reduce(Text key, Iterable<Text> values, Context context)
          throws IOException, InterruptedException {
        context.write(key, 1.0 * key.getLength() / characters);
      }
    }
  }

  @Test
  void aStaticThatMapsFillForReducesKeepsTheJobInOneJvmWithoutRetries() throws IOException {
    JobConf conf = withMapper(Totals.class);
    conf.set(MRJobConfig.REDUCE_CLASS_ATTR, Totals.Shares.class.getName());

    Placer.Decision decision = place(conf);

    assertThat(decision.placement()).isEqualTo(SERIAL);
    assertThat(decision.reason()).contains("Totals.characters", "reduces");
    assertThat(decision.retriesSafe()).isFalse();
  }

  record GeneratedHash(TimeUnit unit) {}

  record BoxedHash(TimeUnit unit) {
    @Override
    public int hashCode() {
      return Objects.hash(unit, 1);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  record StableHash(TimeUnit unit, String name) {
    @Override
    public int hashCode() {
      return Objects.hash(unit.ordinal(), name);
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {GeneratedHash.class, BoxedHash.class})
  void aKeyThatHashesAnEnumStaysInOneJvmEvenAgainstTheSetting(Class<?> key) throws IOException {
    JobConf conf = withMapper(SetsAText.class);
    conf.setMapOutputKeyClass(key);
    assertThat(place(conf).reason()).contains(key.getName(), "hashCode");

    conf.set(Setting.PLACEMENT.key(), "workers");
    assertThat(place(conf).placement()).isEqualTo(SERIAL);

    conf.setNumReduceTasks(1);
    assertThat(place(conf).placement()).isEqualTo(WORKERS);
  }

  @Test
  void aKeyThatHashesAnOrdinalMayGoToWorkers() throws IOException {
    JobConf conf = withMapper(SetsAText.class);
    conf.setMapOutputKeyClass(StableHash.class);

    assertThat(place(conf).placement()).isEqualTo(WORKERS);
  }

  @Test
  void readsClassFilesOfTheRunningJavaAndLetsTheirLoaderGo(@TempDir Path folder) throws Exception {
    WeakReference<ClassLoader> loader = placeAndForget(compileScratchMapper(folder));

    while (loader.get() != null) {
      System.gc(); // The test's timeout ends this if the loader is pinned.
      Thread.sleep(10);
    }
  }

  @Test
  void aClassWithNoFileBehindItRunsSerially(@TempDir Path folder) throws Exception {
    byte[] code = Files.readAllBytes(compileScratchMapper(folder).resolve("scratch.class"));
    Class<?> mapper =
        new ClassLoader(getClass().getClassLoader()) {
          final Class<?> defined = defineClass("scratch", code, 0, code.length);
        }.defined;

    Placer.Decision decision = place(withMapper(mapper));

    assertThat(decision.placement()).isEqualTo(SERIAL);
    assertThat(decision.reason()).contains("scratch has no class file");
  }

  private static WeakReference<ClassLoader> placeAndForget(Path classes) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      Placer.Decision decision = place(withMapper(loader.loadClass("scratch")));
      assertThat(decision.placement()).isEqualTo(WORKERS);
      assertThat(decision.reason()).contains("scratch.last");
      return new WeakReference<>(loader);
    }
  }

  private static Path compileScratchMapper(Path folder) throws IOException {
    Path source = folder.resolve("scratch.java");
    Files.writeString(source, "class scratch { static Object last; scratch() { last = this; } }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    return folder;
  }
}
