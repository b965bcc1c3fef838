package io.foldmill.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.StockHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.JavaSerializationComparator;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.ReflectionUtils;

/** A job and its input, drawn from a seed. */
record RandomJob(
    int seed,
    KeyType keyType,
    boolean oldMapper,
    boolean oldReducer,
    boolean descending,
    boolean grouped,
    boolean combined,
    int reducers,
    Optional<Class<? extends CompressionCodec>> codec,
    int files,
    int distinctKeys,
    boolean shortOfMemory) {

  static RandomJob of(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Class<? extends CompressionCodec>> codecs =
        List.of(
            DefaultCodec.class,
            GzipCodec.class,
            BZip2Codec.class,
            SnappyCodec.class,
            Lz4Codec.class);
    boolean oldMapper = random.nextBoolean();
    return new RandomJob(
        seed,
        List.of(KeyType.values()).get(seed % KeyType.values().length),
        oldMapper,
        random.nextInt(5) == 0 ? !oldMapper : oldMapper,
        random.nextInt(3) == 0,
        random.nextInt(3) == 0,
        random.nextBoolean(),
        pick(random, List.of(0, 1, 1, 1, 2, 2, 3, 5)),
        random.nextBoolean() ? Optional.empty() : Optional.of(pick(random, codecs)),
        random.nextInt(1, 4),
        pick(random, List.of(3, 300, 30_000, 1_000_000)),
        random.nextBoolean());
  }

  void writeInput(Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Optional<CompressionCodec> compressor =
        codec.map(type -> ReflectionUtils.newInstance(type, StockHadoop.configuration()));
    for (int i = 0; i < files; i++) {
      StringBuilder text = new StringBuilder();
      for (int lines = random.nextInt(1, shortOfMemory ? 30_000 : 3000); lines > 0; lines--) {
        text.append(random.nextInt(distinctKeys) - distinctKeys / 2)
            .append(' ')
            .append(random.nextInt(3))
            .append('\n');
      }
      Path file =
          folder.resolve(i + compressor.map(CompressionCodec::getDefaultExtension).orElse(""));
      try (OutputStream raw = Files.newOutputStream(file);
          OutputStream out =
              compressor.isEmpty() ? raw : compressor.get().createOutputStream(raw)) {
        out.write(text.toString().getBytes(UTF_8));
      }
    }
  }

  /** Runs the job through the client that its APIs call for, and returns its counters. */
  Counters run(Configuration base, Path input, Path output) throws Exception {
    JobConf conf = new JobConf(base);
    conf.set(FileInputFormat.INPUT_DIR, input.toString());
    conf.set(FileOutputFormat.OUTDIR, output.toString());
    setTasks(conf);
    setKeys(conf);
    codec.ifPresent(
        type -> {
          conf.setMapOutputCompressorClass(type);
          org.apache.hadoop.mapred.FileOutputFormat.setOutputCompressorClass(conf, type);
        });
    if (oldMapper && oldReducer) {
      return new Counters(JobClient.runJob(conf).getCounters());
    }
    Job job = Job.getInstance(conf);
    assertThat(job.waitForCompletion(false)).as(() -> "success of " + this).isTrue();
    return job.getCounters();
  }

  private void setTasks(JobConf conf) {
    conf.setNumReduceTasks(reducers);
    if (oldMapper) {
      conf.setMapperClass(Tasks.OldMapper.class);
    } else {
      conf.setClass(MRJobConfig.MAP_CLASS_ATTR, Tasks.NewMapper.class, Mapper.class);
    }
    if (oldReducer) {
      conf.setReducerClass(Tasks.OldReducer.class);
    } else {
      conf.setClass(MRJobConfig.REDUCE_CLASS_ATTR, Tasks.NewReducer.class, Reducer.class);
    }
    if (combined && oldMapper) {
      conf.setCombinerClass(org.apache.hadoop.mapred.lib.LongSumReducer.class);
    } else if (combined) {
      conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, LongSumReducer.class, Reducer.class);
    }
  }

  private void setKeys(JobConf conf) {
    conf.setEnum(KeyType.SETTING, keyType);
    conf.setMapOutputKeyClass(keyType.key(0).getClass());
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(LongWritable.class);
    if (keyType == KeyType.SERIALIZABLE) {
      conf.setStrings(
          "io.serializations",
          WritableSerialization.class.getName(),
          JavaSerialization.class.getName());
      conf.setOutputKeyComparatorClass(JavaSerializationComparator.class);
    }
    if (descending) {
      conf.setOutputKeyComparatorClass(Tasks.Descending.class);
    }
    if (grouped) {
      conf.setOutputValueGroupingComparator(Tasks.ByParity.class);
    }
  }

  private static <T> T pick(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
