package io.foldmill.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A configuration says the same from the tables as from Hadoop's files. */
class ConfigurationPatchTest {
  @TempDir Path folder;

  @Test
  void hasHadoopsKeysValuesSourcesAndFinalKeys() throws Exception {
    Object settings = Hadoops.ask(Hadoops.patched(), Settings.class);

    assertThat(settings)
        .isEqualTo(Hadoops.ask(Hadoops.stock(), Settings.class))
        .asInstanceOf(LIST)
        .contains("io.file.buffer.size=4096 from [core-default.xml]");
  }

  @Test
  void yieldsToTheUsersOwnDefaultsAndSiteFiles() throws Exception {
    write("core-default.xml", "io.file.buffer.size", "7");
    write("core-site.xml", "mapreduce.job.reduces", "8");
    write("mapred-site.xml", "mapreduce.job.end-notification.max.attempts", "9");

    Object settings = Hadoops.ask(Hadoops.patched(folder), Settings.class);

    assertThat(settings)
        .isEqualTo(Hadoops.ask(Hadoops.stock(folder), Settings.class))
        .asInstanceOf(LIST)
        .contains(
            "io.file.buffer.size=7 from [core-default.xml]",
            "mapreduce.job.reduces=8 from [core-site.xml]",
            "mapreduce.job.end-notification.max.attempts=5 from [mapred-default.xml]");
  }

  @Test
  void startsNoXmlParser() throws Exception {
    assertThat(Hadoops.ask(Hadoops.stock(), UsesParser.class)).isEqualTo(true);
    assertThat(Hadoops.ask(Hadoops.patched(), UsesParser.class)).isEqualTo(false);
  }

  private void write(String file, String key, String value) throws Exception {
    String property = "<property name='%s' value='%s' final='true'/>".formatted(key, value);
    Files.writeString(folder.resolve(file), "<configuration>" + property + "</configuration>");
  }

  /** Lists all settings after each step that changes how the defaults read. */
  public static final class Settings implements Callable<List<String>> {
    private final List<String> lines = new ArrayList<>();

    @Override
    public List<String> call() {
      Configuration early = new Configuration();
      list(early);
      list(new JobConf());
      Configuration.addDeprecation("io.seqfile.local.dir", "renamed.key");
      early.reloadConfiguration();
      list(early);
      Configuration withNulls = new Configuration();
      withNulls.setAllowNullValueProperties(true);
      list(withNulls);
      Configuration added = new Configuration(false);
      added.addResource("yarn-default.xml");
      list(added);
      return lines;
    }

    private void list(Configuration conf) {
      TreeSet<String> sorted = new TreeSet<>(conf.getFinalParameters());
      for (var setting : conf) {
        sorted.add(setting + " from " + Arrays.toString(conf.getPropertySources(setting.getKey())));
      }
      lines.addAll(sorted);
    }
  }

  /** Tells whether reading the defaults loads the parser's classes for entities. */
  public static final class UsesParser implements Callable<Boolean> {
    @Override
    public Boolean call() {
      new JobConf().size();
      return getClass().getClassLoader().getDefinedPackage("com.ctc.wstx.ent") != null;
    }
  }
}
