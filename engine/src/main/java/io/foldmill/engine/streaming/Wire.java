package io.foldmill.engine.streaming;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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
  private static final int BUFFER_BYTES = 64 * 1024; // What a pipe holds.

  private final Configuration conf;
  private final String side;
  private final DataOutputStream stdin;
  private final DataInputStream stdout;

  Wire(Process process, Stage stage, Configuration conf) {
    this.conf = conf;
    this.side = stage.side;
    this.stdin = new Stdin(process.getOutputStream());
    this.stdout =
        new DataInputStream(new BufferedInputStream(process.getInputStream(), BUFFER_BYTES));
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

  void endInput() throws IOException {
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
    return stdin;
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

  /** The JDK's streams would take two locks for each of a record's four pieces. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  private static final class Stdin extends DataOutputStream {
    Stdin(OutputStream pipe) {
      super(new Buffer(pipe));
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }
  }

  private static final class Buffer extends OutputStream {
    private final OutputStream pipe;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int size;

    Buffer(OutputStream pipe) {
      this.pipe = pipe;
    }

    @Override
    public void write(int b) throws IOException {
      if (size == buffer.length) {
        flush();
      }
      buffer[size++] = (byte) b;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > buffer.length - size) {
        flush();
      }
      if (length > buffer.length) {
        pipe.write(bytes, offset, length);
      } else {
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
      }
    }

    @Override
    public void flush() throws IOException {
      pipe.write(buffer, 0, size);
      pipe.flush();
      size = 0;
    }

    @Override
    public void close() throws IOException {
      pipe.close();
    }
  }
}
