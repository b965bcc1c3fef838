package io.foldmill.cli.example;

import io.foldmill.Job;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Checks a sort. The report has a {@code checksum} line, and an {@code error} line for each pair of
 * rows out of order. Each map checks one file, and the reducer checks where the files meet.
 */
final class TeraValidate {
  private static final String CHECKSUM = "checksum";
  private static final String ERROR = "error";

  /** Starts the keys of a file's two ends, which then sort by file, and first before last. */
  private static final String FILE = "file ";

  private TeraValidate() {}

  static boolean run(Configuration conf, List<String> args) throws Exception {
    Job job = Job.getInstance(conf, "teravalidate");
    job.setJarByClass(TeraValidate.class);
    FileInputFormat.setInputPaths(job, new Path(args.get(0)));
    job.setInputFormatClass(WholeFiles.class);
    job.setMapperClass(FileChecker.class);
    job.setReducerClass(SeamChecker.class);
    job.setNumReduceTasks(1);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileOutputFormat.setOutputPath(job, new Path(args.get(1)));
    return job.waitForCompletion(true);
  }

  private static String hex(Text key) {
    return HexFormat.ofDelimiter(" ").formatHex(key.copyBytes());
  }

  static final class WholeFiles extends RowInputFormat {
    @Override
    protected boolean isSplitable(JobContext context, Path file) {
      return false;
    }
  }

  static final class FileChecker extends Mapper<Text, Text, Text, Text> {
    private final Text previous = new Text();
    private final CRC32 crc = new CRC32();
    private String file = "";
    private long checksum;

    @Override
    protected void setup(Context context) {
      file = ((FileSplit) context.getInputSplit()).getPath().getName();
    }

    @Override
    protected void map(Text key, Text value, Context context)
        throws IOException, InterruptedException {
      if (previous.getLength() == 0) {
        context.write(new Text(FILE + file + " first"), key);
      } else if (key.compareTo(previous) < 0) {
        String error = "misorder in " + file + " between " + hex(previous) + " and " + hex(key);
        context.write(new Text(ERROR), new Text(error));
      }
      previous.set(key);
      crc.reset();
      crc.update(key.getBytes(), 0, key.getLength());
      crc.update(value.getBytes(), 0, value.getLength());
      checksum += crc.getValue();
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (previous.getLength() > 0) {
        context.write(new Text(FILE + file + " last"), previous);
        context.write(new Text(CHECKSUM), new Text(Long.toUnsignedString(checksum)));
      }
    }
  }

  static final class SeamChecker extends Reducer<Text, Text, Text, Text> {
    private final Text previous = new Text();
    private String previousPlace = "";

    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      switch (key.toString()) {
        case CHECKSUM -> context.write(key, new Text(sum(values).toString(16)));
        case ERROR -> super.reduce(key, values, context);
        default -> checkSeam(key.toString(), values.iterator().next(), context);
      }
    }

    private void checkSeam(String place, Text row, Context context)
        throws IOException, InterruptedException {
      if (place.endsWith(" first") && row.compareTo(previous) < 0) {
        String error =
            "bad key partitioning: %s is %s, but %s is %s"
                .formatted(previousPlace, hex(previous), place, hex(row));
        context.write(new Text(ERROR), new Text(error));
      }
      previous.set(row);
      previousPlace = place;
    }

    private static BigInteger sum(Iterable<Text> numbers) {
      BigInteger sum = BigInteger.ZERO;
      for (Text number : numbers) {
        sum = sum.add(new BigInteger(number.toString()));
      }
      return sum;
    }
  }
}
