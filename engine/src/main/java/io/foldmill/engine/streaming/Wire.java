package io.foldmill.engine.streaming;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.streaming.PipeMapper;
import org.apache.hadoop.streaming.io.InputWriter;
import org.apache.hadoop.streaming.io.OutputReader;
import org.apache.hadoop.streaming.io.TextInputWriter;
import org.apache.hadoop.streaming.io.TextOutputReader;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * A script's stdin and stdout, in the format that {@code -io} chose. Hadoop's formats take their
 * streams from a pipe class, so this poses as one.
 */
@SuppressWarnings("unchecked") // Hadoop's pipe classes are raw.
final class Wire extends PipeMapper {
  private final Configuration conf;
  private final String side;
  private final Stdin stdin;
  private final DataInputStream stdout;

  Wire(Process process, Stage stage, Configuration conf) {
    this.conf = conf;
    this.side = stage.side;
    this.stdin = new Stdin(process.getOutputStream());
    this.stdout =
        new DataInputStream(new BufferedInputStream(process.getInputStream(), Stdin.PIPE_BYTES));
  }

  InputWriter<Object, Object> openWriter() throws IOException {
    InputWriter<Object, Object> writer =
        (InputWriter<Object, Object>) create("input.writer.class", TextInputWriter.class);
    writer.initialize(this);
    return writer;
  }

  OutputReader<Object, Object> openReader() throws IOException {
    OutputReader<Object, Object> reader =
        (OutputReader<Object, Object>) create("output.reader.class", TextOutputReader.class);
    reader.initialize(this);
    return reader;
  }

  boolean isBroken() {
    return stdin.isBroken();
  }

  void endInput() {
    stdin.close();
  }

  private Object create(String key, Class<?> text) {
    return ReflectionUtils.newInstance(conf.getClass("stream." + side + "." + key, text), conf);
  }

  @Override
  public Configuration getConfiguration() {
    return conf;
  }

  @Override
  public DataOutput getClientOutput() {
    return stdin.data();
  }

  @Override
  public DataInput getClientInput() {
    return stdout;
  }

  @Override
  public byte[] getInputSeparator() {
    return conf.get("stream." + side + ".input.field.separator", "\t").getBytes(UTF_8);
  }

  @Override
  public byte[] getFieldSeparator() {
    return conf.get("stream." + side + ".output.field.separator", "\t").getBytes(UTF_8);
  }

  @Override
  public int getNumOfKeyFields() {
    return conf.getInt("stream.num." + side + ".output.key.fields", 1);
  }
}
