package io.foldmill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copies of Hadoop's defaults that the build makes say just what Hadoop's own say. */
class TerseDefaultsTest {
  @ParameterizedTest
  @ValueSource(strings = {"core-default.xml", "mapred-default.xml", "yarn-default.xml"})
  void hadoopReadsTheSameSettings(String name) throws IOException {
    List<URL> files = Collections.list(getClass().getClassLoader().getResources(name));
    assertThat(files).hasSizeGreaterThan(1);
    Configuration terse = read(files.get(0));
    Configuration original = read(files.get(1));

    assertThat(settings(terse)).hasSizeGreaterThan(100).isEqualTo(settings(original));
    assertThat(terse.getFinalParameters()).isEqualTo(original.getFinalParameters());
  }

  private static Configuration read(URL file) {
    Configuration conf = new Configuration(false);
    conf.addResource(file);
    return conf;
  }

  private static Map<String, String> settings(Configuration conf) {
    Map<String, String> settings = new TreeMap<>();
    conf.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return settings;
  }
}
