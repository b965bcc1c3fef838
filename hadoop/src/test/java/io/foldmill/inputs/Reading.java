package io.foldmill.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.foldmill.testkit.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.streaming.StreamJob;

/** Each way in which a job reads lines, as a job that copies them to its output. */
enum Reading {
  TEXT(TextInputFormat.class),
  TEXT_UNDER_HADOOPS_JOB(TextInputFormat.class),
  KEY_VALUE(KeyValueTextInputFormat.class),
  N_LINES(NLineInputFormat.class),
  COMBINED(CombineTextInputFormat.class),
  COMBINED_WITH_A_LINE_LIMIT(CombineTextInputFormat.class),
  MULTIPLE(TextInputFormat.class),
  OWN_FORMAT(OwnFormat.class),
  OLD_TEXT(org.apache.hadoop.mapred.TextInputFormat.class),
  OLD_KEY_VALUE(org.apache.hadoop.mapred.KeyValueTextInputFormat.class),
  OLD_N_LINES(org.apache.hadoop.mapred.lib.NLineInputFormat.class),
  OLD_COMBINED(org.apache.hadoop.mapred.lib.CombineTextInputFormat.class),
  OLD_COMBINED_WITH_A_LINE_LIMIT(org.apache.hadoop.mapred.lib.CombineTextInputFormat.class),
  OLD_MULTIPLE(org.apache.hadoop.mapred.TextInputFormat.class),
  OLD_OWN_FORMAT(OldOwnFormat.class),
  STREAMING(org.apache.hadoop.mapred.TextInputFormat.class);

  private final Class<?> format;

  Reading(Class<?> format) {
    this.format = format;
  }

  /** The lines that a job copied, as Latin-1, and why it failed or was refused, if it did. */
  record Result(List<String> lines, String failure) {}

  Result copy(Path input, Path output, Map<String, String> settings) throws Exception {
    JobConf conf = this == STREAMING ? streaming(input, output) : new JobConf();
    conf.setNumReduceTasks(0);
    conf.setInt(NLineInputFormat.LINES_PER_MAP, 5_000);
    settings.forEach(conf::set);
    if (name().endsWith("LIMIT")) { // Sends each file of the split to Hadoop's own line reader.
      conf.setInt(LineRecordReader.MAX_LINE_LENGTH, 1 << 20);
    }
    var in = new org.apache.hadoop.fs.Path(input.toString());
    var out = new org.apache.hadoop.fs.Path(output.toString());
    String failure;
    try {
      boolean old = org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(format);
      failure = old ? runOld(conf, in, out) : run(conf, in, out);
    } catch (IOException refusal) {
      failure = refusal.getMessage();
    }
    List<String> lines = new ArrayList<>();
    for (Path part : Parts.in(output)) {
      for (String line : Files.readAllLines(part, ISO_8859_1)) {
        lines.add(line.stripTrailing()); // Streaming ends a line with a tab.
      }
    }
    return new Result(lines, failure);
  }

  private String run(JobConf conf, org.apache.hadoop.fs.Path in, org.apache.hadoop.fs.Path out)
      throws Exception {
    try (Job job =
        this == TEXT_UNDER_HADOOPS_JOB
            ? Job.getInstance(conf)
            : io.foldmill.Job.getInstance(conf)) {
      job.setMapperClass(Copy.class);
      if (this == MULTIPLE) {
        MultipleInputs.addInputPath(job, in, format.asSubclass(InputFormat.class), Copy.class);
      } else {
        job.setInputFormatClass(format.asSubclass(InputFormat.class));
        FileInputFormat.addInputPath(job, in);
      }
      FileOutputFormat.setOutputPath(job, out);
      return job.waitForCompletion(false) ? "" : job.getStatus().getFailureInfo();
    }
  }

  private String runOld(JobConf conf, org.apache.hadoop.fs.Path in, org.apache.hadoop.fs.Path out)
      throws IOException {
    var oldFormat = format.asSubclass(org.apache.hadoop.mapred.InputFormat.class);
    if (this == OLD_MULTIPLE) {
      org.apache.hadoop.mapred.lib.MultipleInputs.addInputPath(conf, in, oldFormat, OldCopy.class);
    } else if (this != STREAMING) {
      conf.setMapperClass(OldCopy.class);
      conf.setInputFormat(oldFormat);
      org.apache.hadoop.mapred.FileInputFormat.addInputPath(conf, in);
    }
    org.apache.hadoop.mapred.FileOutputFormat.setOutputPath(conf, out);
    try (JobClient client = new JobClient(conf)) {
      RunningJob job = client.submitJob(conf);
      job.waitForCompletion();
      return job.isSuccessful() ? "" : job.getFailureInfo();
    }
  }

  private static JobConf streaming(Path input, Path output) throws IOException {
    return StreamJob.createJob(
        new String[] {"-input", input.toString(), "-output", output.toString(), "-mapper", "cat"});
  }

  static final class Copy extends Mapper<Object, Text, Text, NullWritable> {
    @Override
    protected void map(Object key, Text value, Context context)
        throws IOException, InterruptedException {
      context.write(key instanceof Text line ? line : value, NullWritable.get());
    }
  }

  static final class OldCopy extends MapReduceBase
      implements org.apache.hadoop.mapred.Mapper<Object, Text, Text, NullWritable> {
    @Override
    public void map(
        Object key, Text value, OutputCollector<Text, NullWritable> out, Reporter reporter)
        throws IOException {
      out.collect(key instanceof Text line ? line : value, NullWritable.get());
    }
  }

  static final class OwnFormat extends TextInputFormat {
    @Override
    public RecordReader<LongWritable, Text> createRecordReader(
        InputSplit split, TaskAttemptContext context) {
      return new LineRecordReader() {};
    }
  }

  static final class OldOwnFormat extends org.apache.hadoop.mapred.TextInputFormat {
    @Override
    public org.apache.hadoop.mapred.RecordReader<LongWritable, Text> getRecordReader(
        org.apache.hadoop.mapred.InputSplit split, JobConf conf, Reporter reporter)
        throws IOException {
      return new org.apache.hadoop.mapred.LineRecordReader(
          conf, (org.apache.hadoop.mapred.FileSplit) split) {};
    }
  }
}
