package io.foldmill.cli.example;

import static io.foldmill.cli.example.RowInputFormat.KEY_BYTES;
import static io.foldmill.cli.example.RowInputFormat.VALUE_BYTES;

import io.foldmill.Job;
import io.foldmill.client.Origin;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Writes the input of the sort benchmark: one file, or {@code mapreduce.job.maps} of them. */
final class TeraGen {
  enum Rows {
    /** The sum of the rows' CRC-32s, which {@link TeraValidate} finds again after the sort. */
    CHECKSUM
  }

  private TeraGen() {}

  static boolean run(Configuration conf, List<String> args) throws Exception {
    long rows = Example.count("ROWS", args.get(0));
    Job job = Job.getInstance(conf, "teragen");
    job.setJarByClass(TeraGen.class);
    RangeInputFormat.configure(job, rows, maps(job.getConfiguration()));
    job.setMapperClass(RowMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setOutputFormatClass(RowOutputFormat.class);
    FileOutputFormat.setOutputPath(job, new Path(args.get(1)));
    return job.waitForCompletion(true);
  }

  private static int maps(Configuration conf) {
    boolean chosen = Origin.of(conf, MRJobConfig.NUM_MAPS).isChosen();
    return chosen ? Math.max(1, conf.getInt(MRJobConfig.NUM_MAPS, 1)) : 1;
  }

  static final class RowMapper extends Mapper<LongWritable, NullWritable, Text, Text> {
    private final Text key = new Text();
    private final Text value = new Text();
    private final CRC32 crc = new CRC32();
    private @Nullable RowGenerator generator;
    private long checksum;

    @Override
    protected void map(LongWritable number, NullWritable nothing, Context context)
        throws IOException, InterruptedException {
      if (generator == null) {
        generator = new RowGenerator(number.get());
      }
      byte[] row = generator.next();
      key.set(row, 0, KEY_BYTES);
      value.set(row, KEY_BYTES, VALUE_BYTES);
      context.write(key, value);
      crc.reset();
      crc.update(row);
      checksum += crc.getValue();
    }

    @Override
    protected void cleanup(Context context) {
      context.getCounter(Rows.CHECKSUM).increment(checksum);
    }
  }
}
