package io.foldmill.bench.jobs;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapred.AvroValue;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/**
 * Totals lines of {@code station,time,value} by station and weekday, under an Avro record as the
 * key.
 */
public class AvroTotals extends Driver {
  private static final Schema KEY =
      SchemaBuilder.record("StationDay")
          .fields()
          .requiredString("station")
          .requiredInt("weekday")
          .endRecord();

  public static class ReadingMapper
      extends Mapper<LongWritable, Text, AvroKey<GenericRecord>, AvroValue<Integer>> {
    private final GenericRecord key = new GenericData.Record(KEY);

    @Override
    public void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] fields = line.toString().split(",");
      key.put("station", fields[0]);
      key.put("weekday", (int) (Long.parseLong(fields[1]) / 86_400 % 7));
      context.write(new AvroKey<>(key), new AvroValue<>(Integer.valueOf(fields[2])));
    }
  }

  public static class TotalReducer
      extends Reducer<AvroKey<GenericRecord>, AvroValue<Integer>, Text, LongWritable> {
    @Override
    public void reduce(
        AvroKey<GenericRecord> key, Iterable<AvroValue<Integer>> values, Context context)
        throws IOException, InterruptedException {
      long total = 0;
      for (AvroValue<Integer> value : values) {
        total += value.datum();
      }
      GenericRecord day = key.datum();
      context.write(
          new Text(day.get("station") + "\t" + day.get("weekday")), new LongWritable(total));
    }
  }

  @Override
  void define(Job job) {
    job.setMapperClass(ReadingMapper.class);
    job.setReducerClass(TotalReducer.class);
    AvroJob.setMapOutputKeySchema(job, KEY);
    AvroJob.setMapOutputValueSchema(job, Schema.create(Schema.Type.INT));
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new AvroTotals(), args));
  }
}
