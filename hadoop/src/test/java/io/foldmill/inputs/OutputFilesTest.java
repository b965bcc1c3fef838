package io.foldmill.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.Job;
import io.foldmill.testkit.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.ZStandardCodec;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs that compress their output, or leave some of it open. */
class OutputFilesTest {
  private static final String ACTION = "test.action";

  @TempDir Path folder;
  private Path in;
  private Path out;

  @BeforeEach
  void writeInput() throws IOException {
    in = Files.writeString(folder.resolve("in"), "a\nb\n");
    out = folder.resolve("out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "bzip2", "deflate", "snappy", "lz4", "zstandard", "xz"})
  void readsBackWhatItCompressed(String codec) throws Exception {
    Job job = job(in, out);
    compress(job, codec);

    assertThat(job.waitForCompletion(false)).isTrue();
    assertThat(Parts.in(out)).singleElement().asString().matches(".*part-m-00000\\.\\w+");
    assertThat(Reading.TEXT.copy(out, folder.resolve("copy"), Map.of()).lines())
        .containsExactly("0\ta", "2\tb");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RECORD", "BLOCK"})
  void sequenceFilesTakeHadoopsZstdCodec(CompressionType type) throws Exception {
    Job write = job(in, out);
    write.setOutputFormatClass(SequenceFileOutputFormat.class);
    SequenceFileOutputFormat.setOutputCompressionType(write, type);
    FileOutputFormat.setOutputCompressorClass(write, ZStandardCodec.class);
    FileOutputFormat.setCompressOutput(write, true);
    Job read = job(out, folder.resolve("copy"));
    read.setInputFormatClass(SequenceFileInputFormat.class);

    assertThat(write.waitForCompletion(false) && read.waitForCompletion(false)).isTrue();
    assertThat(Files.readString(Parts.in(out).get(0), ISO_8859_1))
        .contains(ZStandardCodec.class.getName());
    assertThat(Parts.lines(folder.resolve("copy"))).containsExactly("0\ta", "2\tb");
  }

  @ParameterizedTest
  @CsvSource({
    "named,,",
    "named, gzip,",
    "named, snappy,",
    "named, zstandard,",
    "named, deflate, BLOCK",
    "named, deflate, RECORD",
    "stream,,"
  })
  void failsIfBytesWouldBeLost(String action, String codec, CompressionType sequence)
      throws Exception {
    Job job = leavingOpen(action);
    if (codec != null) {
      compress(job, codec);
    }
    if (sequence != null) {
      job.setOutputFormatClass(SequenceFileOutputFormat.class);
      SequenceFileOutputFormat.setOutputCompressionType(job, sequence);
    }

    assertThat(job.waitForCompletion(false)).isFalse();
    assertThat(job.getStatus().getFailureInfo()).contains("side-m-00000", "close");
    assertThat(Parts.in(out)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"unused,", "marker, ''", "flushed, ab"})
  void runsIfNothingIsLost(String action, String side) throws Exception {
    assertThat(leavingOpen(action).waitForCompletion(false)).isTrue();

    Path file = out.resolve("side-m-00000");
    assertThat(Files.exists(file) ? Files.readString(file) : null).isEqualTo(side);
  }

  @Test
  void anOldCollectorMayStayOpenUntilItHasRecords() throws Exception {
    assertThat(runOld("ask").isSuccessful()).isTrue();
    assertThat(runOld("collect").getFailureInfo())
        .contains("side-m-00000", "MultipleOutputs.close");
  }

  private static Job job(Path from, Path to) throws IOException {
    Job job = Job.getInstance();
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(from.toUri()));
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(to.toUri()));
    return job;
  }

  private static void compress(Job job, String name) {
    Class<? extends CompressionCodec> codec =
        new CompressionCodecFactory(job.getConfiguration()).getCodecClassByName(name);
    FileOutputFormat.setCompressOutput(job, true);
    FileOutputFormat.setOutputCompressorClass(job, codec);
  }

  private Job leavingOpen(String action) throws IOException {
    Job job = job(in, out);
    job.setMapperClass(LeavesOpen.class);
    job.getConfiguration().set(ACTION, action);
    return job;
  }

  private RunningJob runOld(String action) throws IOException {
    JobConf conf = new JobConf();
    conf.set(ACTION, action);
    conf.setNumReduceTasks(0);
    conf.setMapperClass(OldLeavesOpen.class);
    org.apache.hadoop.mapred.lib.MultipleOutputs.addNamedOutput(
        conf,
        "side",
        org.apache.hadoop.mapred.TextOutputFormat.class,
        LongWritable.class,
        Text.class);
    conf.set(FileInputFormat.INPUT_DIR, in.toString());
    conf.set(FileOutputFormat.OUTDIR, folder.resolve(action).toString());
    RunningJob job = new JobClient(conf).submitJob(conf);
    job.waitForCompletion();
    return job;
  }

  static final class LeavesOpen extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      String action = context.getConfiguration().get(ACTION);
      MultipleOutputs<LongWritable, Text> named = new MultipleOutputs<>(context);
      if (action.equals("named")) {
        named.write(new LongWritable(1), new Text("a"), "side");
      } else if (!action.equals("unused")) {
        var file = FileOutputFormat.getPathForWorkFile(context, "side", "");
        FSDataOutputStream stream = file.getFileSystem(context.getConfiguration()).create(file);
        stream.writeBytes(action.equals("marker") ? "" : "ab");
        if (action.equals("flushed")) {
          stream.hflush();
        }
      }
    }
  }

  static final class OldLeavesOpen extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<LongWritable, Text, LongWritable, Text> {
    private org.apache.hadoop.mapred.lib.MultipleOutputs named;
    private boolean collects;

    @Override
    public void configure(JobConf conf) {
      named = new org.apache.hadoop.mapred.lib.MultipleOutputs(conf);
      collects = conf.get(ACTION).equals("collect");
    }

    @Override
    @SuppressWarnings("unchecked") // Hadoop's collector is raw.
    public void map(
        LongWritable key, Text value, OutputCollector<LongWritable, Text> out, Reporter reporter)
        throws IOException {
      OutputCollector<LongWritable, Text> side = named.getCollector("side", reporter);
      if (collects) {
        side.collect(key, value);
      }
    }
  }
}
