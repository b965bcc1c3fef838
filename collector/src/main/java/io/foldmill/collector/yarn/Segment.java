package io.foldmill.collector.yarn;

import io.foldmill.collector.TaskScope;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.IndexRecord;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition in Hadoop's {@link IFile} format: each record's two lengths, key and value.
 *
 * <p>Hadoop's writer adds the compression, the end marker and the checksum. It gets the records in
 * batches, because by itself it takes each of a record's four parts through all of those streams.
 */
final class Segment {
  /** The greatest length that Hadoop's variable-length integers store as one plain byte. */
  private static final int SHORT_LENGTH = 127;

  private final IFile.Writer<Object, Object> writer;
  private final Progressable progress;
  private final long start;
  private final byte[] batch;
  private int filled;

  Segment(TaskScope scope, FSDataOutputStream out, @Nullable CompressionCodec codec, byte[] batch)
      throws IOException {
    this.start = out.getPos();
    this.writer = new IFile.Writer<>(scope.conf(), out, null, null, codec, null);
    this.progress = scope.reporter();
    this.batch = batch;
  }

  void append(
      byte[] key, int keyOffset, int keyLength, byte[] value, int valueOffset, int valueLength)
      throws IOException {
    putLength(keyLength);
    putLength(valueLength);
    put(key, keyOffset, keyLength);
    put(value, valueOffset, valueLength);
  }

  /** Ends the segment, and returns its place in the file. */
  IndexRecord finish() throws IOException {
    drain();
    writer.close();
    return new IndexRecord(start, writer.getRawLength(), writer.getCompressedLength());
  }

  private void putLength(int length) throws IOException {
    if (batch.length - filled <= Integer.BYTES) {
      drain();
    }
    if (length <= SHORT_LENGTH) {
      batch[filled++] = (byte) length;
      return;
    }
    int size = WritableUtils.getVIntSize(length) - 1;
    batch[filled++] = (byte) (-112 - size); // Says how many big-endian bytes follow.
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
      batch[filled++] = (byte) (length >>> shift);
    }
  }

  private void put(byte[] bytes, int offset, int length) throws IOException {
    while (length > batch.length - filled) {
      int room = batch.length - filled;
      System.arraycopy(bytes, offset, batch, filled, room);
      filled += room;
      offset += room;
      length -= room;
      drain();
    }
    System.arraycopy(bytes, offset, batch, filled, length);
    filled += length;
  }

  private void drain() throws IOException {
    writer.getOutputStream().write(batch, 0, filled);
    writer.updateCountersForExternalAppend(filled);
    filled = 0;
    progress.progress();
  }
}
