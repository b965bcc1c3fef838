package io.foldmill.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.foldmill.testkit.OutputFiles;
import io.foldmill.testkit.StockHadoop;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FixedLengthInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.join.CompositeInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parts of Hadoop's library that its own local tests leave out give stock's files. */
class HadoopLibraryTest {
  @TempDir java.nio.file.Path folder;
  private Path input;

  private interface Definition {
    void apply(Job job) throws Exception;
  }

  /**
   * Writes three files of {@code key<TAB>value} lines, 11 bytes each, with sorted and distinct
   * keys.
   */
  @BeforeEach
  void writeInput() throws IOException {
    java.nio.file.Path files = Files.createDirectory(folder.resolve("in"));
    for (int file = 0; file < 3; file++) {
      Files.write(
          files.resolve(file + ".txt"),
          IntStream.iterate(file, n -> n < 900, n -> n + 3)
              .mapToObj(n -> "k%04d\tv%03d".formatted(n, n % 7))
              .toList());
    }
    input = new Path(files.toString());
  }

  @Test
  void combinedSplits() throws Exception {
    assertSameAsStock(
        job -> {
          job.setInputFormatClass(CombineTextInputFormat.class);
          countWords(job);
        });
  }

  @Test
  void aFileForEveryFewLines() throws Exception {
    assertSameAsStock(
        job -> {
          FileInputFormat.setInputPaths(job, new Path(input, "0.txt"));
          job.setInputFormatClass(NLineInputFormat.class);
          NLineInputFormat.setNumLinesPerSplit(job, 70);
          job.setNumReduceTasks(0);
        });
  }

  @Test
  void fixedLengthRecords() throws Exception {
    assertSameAsStock(
        job -> {
          FileInputFormat.setInputPaths(job, new Path(input, "1.txt"));
          FileInputFormat.setMaxInputSplitSize(job, 1000);
          job.setInputFormatClass(FixedLengthInputFormat.class);
          FixedLengthInputFormat.setRecordLength(job.getConfiguration(), 11);
          job.setOutputValueClass(BytesWritable.class);
        });
  }

  @Test
  void totalOrderFromASample() throws Exception {
    assertSameAsStock(
        job -> {
          Path cuts = new Path(folder.resolve("cuts").toString());
          sortPairs(job, 3);
          job.setPartitionerClass(TotalOrderPartitioner.class);
          TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), cuts);
          InputSampler.writePartitionFile(job, new InputSampler.IntervalSampler<Text, Text>(0.1));
          // From here on, tasks find the cuts by the link's name.
          job.addCacheFile(new URI(cuts + "#" + TotalOrderPartitioner.DEFAULT_PATH));
          TotalOrderPartitioner.setPartitionFile(
              job.getConfiguration(), new Path(TotalOrderPartitioner.DEFAULT_PATH));
        });
  }

  @Test
  void mapFiles() throws Exception {
    assertSameAsStock(
        job -> {
          sortPairs(job, 2);
          job.setOutputFormatClass(MapFileOutputFormat.class);
        });
  }

  @Test
  void sequenceFilesInCompressedBlocks() throws Exception {
    assertSameAsStock(
        job -> {
          sortPairs(job, 2);
          job.setOutputFormatClass(SequenceFileOutputFormat.class);
          SequenceFileOutputFormat.setOutputCompressionType(
              job, SequenceFile.CompressionType.BLOCK);
          FileOutputFormat.setOutputCompressorClass(job, SnappyCodec.class);
        });
  }

  @Test
  void mapSideJoin() throws Exception {
    assertSameAsStock(
        job -> {
          job.setInputFormatClass(CompositeInputFormat.class);
          job.getConfiguration()
              .set(
                  CompositeInputFormat.JOIN_EXPR,
                  CompositeInputFormat.compose(
                      "outer",
                      KeyValueTextInputFormat.class,
                      new Path(input, "0.txt"),
                      new Path(input, "0.txt"),
                      new Path(input, "2.txt")));
          job.setNumReduceTasks(0);
        });
  }

  @Test
  void lazyOutputWithAFolderForEachKindOfKey() throws Exception {
    assertSameAsStock(
        job -> {
          countWords(job);
          job.setReducerClass(FolderReducer.class);
          LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
        });
  }

  /** Goes over a key's values twice, and writes beside the job's own output. */
  static class FolderReducer extends Reducer<Text, IntWritable, Text, IntWritable> {
    private MultipleOutputs<Text, IntWritable> outputs;

    @Override
    protected void setup(Context context) {
      outputs = new MultipleOutputs<>(context);
    }

    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<IntWritable> values = new MarkableIterator<>(counts.iterator());
      values.mark();
      for (int pass = 0; pass < 2; pass++) {
        int sum = 0;
        while (values.hasNext()) {
          sum += values.next().get();
        }
        outputs.write(word, new IntWritable(sum), word.toString().charAt(0) + "/counts");
        values.reset();
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      outputs.close();
    }
  }

  private static void countWords(Job job) {
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setNumReduceTasks(2);
  }

  private static void sortPairs(Job job, int reducers) {
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setNumReduceTasks(reducers);
  }

  private void assertSameAsStock(Definition definition) throws Exception {
    Map<String, List<String>> expected = run(StockHadoop.configuration(), definition, "job_local");
    assertThat(expected.values()).anyMatch(records -> !records.isEmpty());
    assertThat(run(new Configuration(), definition, "job_foldmill")).isEqualTo(expected);
  }

  private Map<String, List<String>> run(Configuration conf, Definition definition, String idPrefix)
      throws Exception {
    Job job = Job.getInstance(conf);
    FileInputFormat.addInputPath(job, input);
    FileOutputFormat.setOutputPath(job, new Path(folder.resolve(idPrefix).toString()));
    definition.apply(job);
    assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
    assertThat(job.getJobID().toString()).startsWith(idPrefix);
    return OutputFiles.read(folder.resolve(idPrefix));
  }
}
