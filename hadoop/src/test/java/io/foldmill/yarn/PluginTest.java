package io.foldmill.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.collector.yarn.PluginEntry;
import io.foldmill.testkit.Parts;
import io.foldmill.testkit.StockHadoop;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plug-in inside Hadoop's own map tasks, read back by Hadoop's own reduce tasks. */
class PluginTest {
  /** Around each size at which a length takes another byte, and past a whole batch. */
  private static final int[] LENGTHS = {
    0, 1, 126, 127, 128, 253, 254, 255, 256, 65_532, 65_533, 200_000
  };

  @TempDir private Path folder;

  @Test
  void writesTheBytesThatHadoopWouldForRecordsOfAnyLength() throws Exception {
    List<String> lines = new ArrayList<>();
    for (int keyLength : LENGTHS) {
      for (int valueLength : LENGTHS) {
        lines.add("k".repeat(keyLength) + "\t" + "v".repeat(valueLength));
      }
    }
    Files.write(input(), lines);

    // More reducers than keys, so that some partitions are empty.
    assertSameAsStock(
        job -> job.setNumReduceTasks(LENGTHS.length + 2),
        TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DefaultCodec", "GzipCodec", "SnappyCodec", "Lz4Codec", "BZip2Codec"})
  void compresses(String codec) throws Exception {
    writePairs(5_000);

    Counters counters =
        assertSameAsStock(
            job -> {
              job.setNumReduceTasks(3);
              Configuration conf = job.getConfiguration();
              conf.setBoolean(MRJobConfig.MAP_OUTPUT_COMPRESS, true);
              conf.set(
                  MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC, "org.apache.hadoop.io.compress." + codec);
            });

    assertThat(value(counters, TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES))
        .isBetween(1L, value(counters, TaskCounter.MAP_OUTPUT_BYTES) * 3 / 4);
  }

  @Test
  void spillsAndCombinesWithinTheSmallestSortBuffer() throws Exception {
    writePairs(200_000);

    assertSameAsStock(
        job -> {
          job.getConfiguration().setInt(MRJobConfig.IO_SORT_MB, 1);
          job.setCombinerClass(SortedValues.class);
          job.setNumReduceTasks(2);
        });
  }

  @Test
  void takesRecordsFromManyThreads() throws Exception {
    writePairs(20_000);

    assertSameAsStock(
        job -> {
          job.setMapperClass(MultithreadedMapper.class);
          job.getConfiguration()
              .setClass(MultithreadedMapper.MAP_CLASS, Mapper.class, Mapper.class);
        });
  }

  @Test
  void failsAMapThatNamesNoPartition() throws Exception {
    writePairs(10);
    Job job = job(PluginEntry.class, "ours");
    job.setPartitionerClass(OneTooFar.class);
    job.setNumReduceTasks(2);

    assertThat(job.waitForCompletion(false)).isFalse();
  }

  @Test
  void leavesTheSortToHadoopOnAJavaThatCannotLoadFoldmill() throws Exception {
    writePairs(100);
    Job stock = job(MapTask.MapOutputBuffer.class, "stock");
    assertThat(stock.waitForCompletion(false)).isTrue();
    Job job = job(PluginEntry.class, "ours");

    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(new OlderJava());
    try {
      assertThat(job.waitForCompletion(false)).isTrue();
    } finally {
      thread.setContextClassLoader(usual);
    }

    assertThat(Parts.lines(folder.resolve("ours"))).isEqualTo(Parts.lines(folder.resolve("stock")));
    assertThat(job.getCounters().getGroup(PluginEntry.COUNTER_GROUP))
        .singleElement()
        .matches(counter -> counter.getName().equals(PluginEntry.DECLINED));
  }

  private Counters assertSameAsStock(Consumer<Job> define, TaskCounter... alsoEqual)
      throws Exception {
    Job stock = job(MapTask.MapOutputBuffer.class, "stock");
    Job ours = job(PluginEntry.class, "ours");
    for (Job job : List.of(stock, ours)) {
      define.accept(job);
      assertThat(job.waitForCompletion(false)).isTrue();
    }
    List<String> expected = Parts.lines(folder.resolve("stock"));
    assertThat(expected).isNotEmpty();
    assertThat(Parts.lines(folder.resolve("ours")).equals(expected)).as("same output").isTrue();
    Counters counters = ours.getCounters();
    assertThat(counters.findCounter(PluginEntry.COUNTER_GROUP, PluginEntry.ACCELERATED).getValue())
        .isOne();
    List<TaskCounter> exact = new ArrayList<>(List.of(alsoEqual));
    exact.addAll(List.of(TaskCounter.MAP_OUTPUT_RECORDS, TaskCounter.MAP_OUTPUT_BYTES));
    for (TaskCounter name : exact) {
      assertThat(value(counters, name)).as("%s", name).isEqualTo(value(stock.getCounters(), name));
    }
    return counters;
  }

  private Job job(Class<?> collector, String output) throws IOException {
    Job job = Job.getInstance(StockHadoop.configuration());
    job.getConfiguration().set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, collector.getName());
    job.getConfiguration().set("hadoop.tmp.dir", folder.resolve("tmp").toString());
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setReducerClass(SortedValues.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(input().toUri()));
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(folder + "/" + output));
    return job;
  }

  private Path input() {
    return folder.resolve("input.txt");
  }

  private void writePairs(int count) throws IOException {
    Random random = new Random(count);
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      lines.add("customer-" + random.nextInt(count / 4 + 1) + "\tamount-" + random.nextInt(100));
    }
    Files.write(input(), lines);
  }

  private static long value(Counters counters, TaskCounter name) {
    return counters.findCounter(name).getValue();
  }

  /** Passes everything on, in an order that does not depend on the shuffle's. */
  static final class SortedValues extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      List<Text> copies = new ArrayList<>();
      values.forEach(value -> copies.add(new Text(value)));
      copies.sort(null);
      for (Text value : copies) {
        context.write(key, value);
      }
    }
  }

  static final class OneTooFar extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text key, Text value, int partitions) {
      return partitions;
    }
  }

  /** Makes the JVM refuse every class of the plug-in that Java 8 would refuse. */
  private static final class OlderJava extends ClassLoader {
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final int JAVA_8 = 52;

    OlderJava() {
      super(PluginTest.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith("io.foldmill.collector.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        ByteBuffer code = ByteBuffer.wrap(in.readAllBytes());
        if (code.getShort(MAJOR_VERSION_OFFSET) > JAVA_8) {
          code.putShort(MAJOR_VERSION_OFFSET, Short.MAX_VALUE);
        }
        return defineClass(name, code, null);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
