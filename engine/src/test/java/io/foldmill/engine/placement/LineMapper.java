package io.foldmill.engine.placement;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Keeps the mappers that the tests scan short. */
abstract class LineMapper extends Mapper<Object, Text, Object, Object> {
  abstract Object convert(String line) throws Exception;

  @Override
  protected void map(Object key, Text line, Context context) throws IOException {
    try {
      context.write(line, convert(line.toString()));
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
