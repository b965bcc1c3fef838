package io.foldmill.cli.example;

import io.foldmill.Job;
import io.foldmill.cli.console.UsageException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/**
 * Estimates pi from the share of a square's points that lie in its circle. The points are Halton's
 * sequence in bases 2 and 3, which covers the square more evenly than random ones.
 */
final class Pi {
  private static final int DECIMALS = 20;
  private static final int MOST_MAPS = 1_000_000;

  enum Points {
    INSIDE
  }

  private Pi() {}

  static boolean run(Configuration conf, List<String> args) throws Exception {
    long maps = Example.count("MAPS", args.get(0));
    long samples = Example.count("SAMPLES", args.get(1));
    if (maps < 1 || maps > MOST_MAPS || samples < 1 || samples > Long.MAX_VALUE / maps) {
      throw new UsageException(
          "MAPS must be 1 to " + MOST_MAPS + ", and MAPS times SAMPLES from 1 to below 2^63.");
    }
    System.out.println("Number of Maps  = " + maps);
    System.out.println("Samples per Map = " + samples);

    Job job = Job.getInstance(conf, "pi");
    job.setJarByClass(Pi.class);
    RangeInputFormat.configure(job, maps * samples, maps);
    job.setMapperClass(PointMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(NullOutputFormat.class);
    long started = System.currentTimeMillis();
    if (!job.waitForCompletion(true)) {
      return false;
    }
    double seconds = (System.currentTimeMillis() - started) / 1000.0;

    BigDecimal estimate =
        BigDecimal.valueOf(job.getCounters().findCounter(Points.INSIDE).getValue())
            .multiply(BigDecimal.valueOf(4))
            .divide(BigDecimal.valueOf(maps * samples), DECIMALS, RoundingMode.HALF_UP);
    System.out.println("Job Finished in " + seconds + " seconds");
    System.out.println("Estimated value of Pi is " + estimate.toPlainString());
    return true;
  }

  static final class PointMapper
      extends Mapper<LongWritable, NullWritable, NullWritable, NullWritable> {
    private long inside;

    @Override
    protected void map(LongWritable number, NullWritable nothing, Context context) {
      double x = mirrored(number.get() + 1, 2) - 0.5;
      double y = mirrored(number.get() + 1, 3) - 0.5;
      if (x * x + y * y <= 0.25) {
        inside++;
      }
    }

    @Override
    protected void cleanup(Context context) {
      context.getCounter(Points.INSIDE).increment(inside);
    }

    /** Mirrors a number's digits at the point: in base 10, 123 would become 0.321. */
    private static double mirrored(long number, int base) {
      long digits = 0;
      long scale = 1;
      for (long rest = number; rest > 0; rest /= base) {
        digits = digits * base + rest % base;
        scale *= base;
      }
      return (double) digits / scale;
    }
  }
}
