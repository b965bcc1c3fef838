package io.foldmill.engine.streaming;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * A script's input, buffered without the two locks that the JDK's streams would take for each of a
 * record's four pieces. A script may stop reading, as {@code head} does; the rest is then dropped.
 */
final class Stdin extends OutputStream {
  /** What a pipe holds. */
  static final int PIPE_BYTES = 64 * 1024;

  private final OutputStream pipe;
  private final byte[] buffer = new byte[PIPE_BYTES];
  private int size;
  private boolean broken;

  Stdin(OutputStream pipe) {
    this.pipe = pipe;
  }

  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  DataOutputStream data() {
    return new DataOutputStream(this) {
      @Override
      public void write(int b) {
        Stdin.this.write(b);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        Stdin.this.write(bytes, offset, length);
      }
    };
  }

  boolean isBroken() {
    return broken;
  }

  @Override
  public void write(int b) {
    if (size == buffer.length) {
      flush();
    }
    buffer[size++] = (byte) b;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (length > buffer.length - size) {
      flush();
    }
    if (length > buffer.length) {
      send(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buffer, size, length);
      size += length;
    }
  }

  @Override
  public void flush() {
    send(buffer, 0, size);
    size = 0;
  }

  @Override
  public void close() {
    try (pipe) {
      flush();
    } catch (IOException e) {
      broken = true;
    }
  }

  private void send(byte[] bytes, int offset, int length) {
    try {
      pipe.write(bytes, offset, length);
      pipe.flush();
    } catch (IOException e) {
      broken = true;
    }
  }
}
