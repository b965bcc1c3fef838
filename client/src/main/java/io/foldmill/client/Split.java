package io.foldmill.client;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;

/**
 * A map's input, of either API, frozen so that every try gets a copy of its own.
 *
 * @param bytes an entry of Hadoop's {@code job.split}: the class name, then the serialized split
 * @param length how many bytes of input it stands for
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never written to.
public record Split(byte[] bytes, long length) {
  /** Returns a fresh copy of the split. */
  public <T> T thaw(Class<T> api, Configuration conf) throws IOException {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    String name = Text.readString(in);
    try {
      return api.cast(read(conf.getClassByName(name), in, conf));
    } catch (ClassNotFoundException e) {
      throw new IOException("The split class " + name + " is not on the job's classpath", e);
    }
  }

  private static <T> T read(Class<T> type, DataInputBuffer in, Configuration conf)
      throws IOException {
    Deserializer<T> deserializer = new SerializationFactory(conf).getDeserializer(type);
    deserializer.open(in);
    return deserializer.deserialize(null);
  }
}
