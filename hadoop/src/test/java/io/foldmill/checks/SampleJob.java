package io.foldmill.checks;

import io.foldmill.testkit.Parts;
import io.foldmill.testkit.StockHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;

/** A word count of one small file, for a test to spoil. */
final class SampleJob {
  private static final Configuration DEFAULTS = new JobConf();

  final JobConf conf = new JobConf(DEFAULTS);
  final Path in;
  final Path out;

  /** Sets no key or value class. */
  SampleJob(Path folder, Api api, String mapper, String reducer) throws IOException {
    in = Files.createDirectories(folder.resolve("in"));
    out = folder.resolve("out");
    Files.writeString(in.resolve("text"), "to be or\nnot to be\n");
    FileInputFormat.setInputPaths(conf, in.toString());
    FileOutputFormat.setOutputPath(conf, new org.apache.hadoop.fs.Path(out.toString()));
    api.setMapper(conf, mapper);
    api.setReducer(conf, reducer);
  }

  /** Declares text keys and whole numbers. */
  SampleJob typed() {
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(IntWritable.class);
    return this;
  }

  List<String> lines() throws IOException {
    return Parts.lines(out);
  }

  /** Returns what stock Hadoop makes of the job. */
  List<String> linesOnStock() throws Exception {
    JobConf stock = new JobConf(conf);
    Configuration runner = StockHadoop.configuration();
    runner.forEach(
        entry -> {
          if (!entry.getValue().equals(DEFAULTS.getRaw(entry.getKey()))) {
            stock.set(entry.getKey(), entry.getValue());
          }
        });
    Path stockOut = out.resolveSibling("stock");
    FileOutputFormat.setOutputPath(stock, new org.apache.hadoop.fs.Path(stockOut.toString()));
    if (!org.apache.hadoop.mapreduce.Job.getInstance(stock).waitForCompletion(false)) {
      throw new AssertionError("The job fails on stock Hadoop");
    }
    return Parts.lines(stockOut);
  }
}
