package io.foldmill.shuffle;

/** Memory, a file or a thread that must be given back. */
public interface Resource extends AutoCloseable {
  /** Any thread may call this, any number of times. */
  @Override
  void close();
}
