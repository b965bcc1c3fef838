package io.foldmill.bench.jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/**
 * From lines of {@code station,time,value}, counts each station's readings, and the rises among
 * them in time order.
 */
public class SecondarySort extends Driver {
  /** Has no raw comparator, like most keys that users write. */
  public static class StationTime implements WritableComparable<StationTime> {
    private String station = "";
    private long time;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(station);
      out.writeLong(time);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      station = in.readUTF();
      time = in.readLong();
    }

    @Override
    public int compareTo(StationTime other) {
      int byStation = station.compareTo(other.station);
      return byStation != 0 ? byStation : Long.compare(time, other.time);
    }
  }

  public static class StationPartitioner extends Partitioner<StationTime, IntWritable> {
    @Override
    public int getPartition(StationTime key, IntWritable value, int partitions) {
      return (key.station.hashCode() & Integer.MAX_VALUE) % partitions;
    }
  }

  public static class StationGrouping extends WritableComparator {
    public StationGrouping() {
      super(StationTime.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes") // Hadoop's signature.
    public int compare(WritableComparable a, WritableComparable b) {
      return ((StationTime) a).station.compareTo(((StationTime) b).station);
    }
  }

  public static class ReadingMapper extends Mapper<LongWritable, Text, StationTime, IntWritable> {
    private final StationTime key = new StationTime();
    private final IntWritable value = new IntWritable();

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      key.station = fields[0];
      key.time = Long.parseLong(fields[1]);
      value.set(Integer.parseInt(fields[2]));
      context.write(key, value);
    }
  }

  public static class RiseReducer extends Reducer<StationTime, IntWritable, Text, Text> {
    @Override
    public void reduce(StationTime key, Iterable<IntWritable> values, Context context)
        throws IOException, InterruptedException {
      int readings = 0;
      int rises = 0;
      int previous = Integer.MAX_VALUE;
      for (IntWritable value : values) {
        readings++;
        if (value.get() > previous) {
          rises++;
        }
        previous = value.get();
      }
      context.write(new Text(key.station), new Text(readings + "\t" + rises));
    }
  }

  @Override
  void define(Job job) {
    job.setMapperClass(ReadingMapper.class);
    job.setPartitionerClass(StationPartitioner.class);
    job.setGroupingComparatorClass(StationGrouping.class);
    job.setReducerClass(RiseReducer.class);
    job.setMapOutputKeyClass(StationTime.class);
    job.setMapOutputValueClass(IntWritable.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new SecondarySort(), args));
  }
}
