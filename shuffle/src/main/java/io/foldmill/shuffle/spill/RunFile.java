package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.format.BlockWriter;
import io.foldmill.shuffle.format.Bytes;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * Writes a scratch file of one or more runs. Each is its blocks, an index record for each
 * partition, and a trailer, and every one of those carries a CRC32C.
 *
 * <p>An index record is a partition's start, end and bytes of values. A trailer is the run's shape
 * and the number of runs after it, so a file is read from its end, and a cut one is noticed.
 */
final class RunFile {
  static final int INDEX_RECORD = 3 * Long.BYTES + Integer.BYTES;
  static final int TRAILER = Long.BYTES + 4 * Integer.BYTES;

  /** The JDK copies each transfer through native memory of its size. */
  static final int LARGEST_TRANSFER = 256 << 10;

  private final Path path;
  private final OutputStream out;
  private long runStart;
  private long position;

  RunFile(Path path) throws IOException {
    this.path = path;
    try {
      out = new BufferedOutputStream(new FileOutputStream(path.toFile()));
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** Writes whole blocks, after filling in their checksums. */
  void writeBlocks(byte[] chunk, int length) throws IOException {
    for (int at = 0; at < length; at += Bytes.getInt(chunk, at)) {
      Bytes.putInt(chunk, at + BlockWriter.CHECKSUM_OFFSET, blockChecksum(chunk, at));
    }
    write(chunk, length);
  }

  void writeIndex(Index index, int partitions) throws IOException {
    byte[] record = new byte[INDEX_RECORD];
    for (int partition = 0; partition < partitions; partition++) {
      Bytes.putLong(record, 0, index.start(partition));
      Bytes.putLong(record, 8, index.start(partition + 1));
      Bytes.putLong(record, 16, index.valueBytes(partition));
      writeRecord(record);
    }
  }

  OnDisk endRun(Shape shape, int following) throws IOException {
    byte[] trailer = new byte[TRAILER];
    Bytes.putLong(trailer, 0, shape.length());
    Bytes.putInt(trailer, 8, shape.partitions());
    Bytes.putInt(trailer, 12, shape.largestBlock());
    Bytes.putInt(trailer, 16, following);
    writeRecord(trailer);
    OnDisk run = new OnDisk(path, runStart, shape);
    runStart = position;
    return run;
  }

  private void writeRecord(byte[] record) throws IOException {
    Bytes.putInt(record, record.length - Integer.BYTES, recordChecksum(record));
    write(record, record.length);
  }

  void write(byte[] bytes, int length) throws IOException {
    try {
      for (int at = 0; at < length; at += LARGEST_TRANSFER) {
        out.write(bytes, at, Math.min(LARGEST_TRANSFER, length - at));
      }
      position += length;
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  void finish() throws IOException {
    try {
      out.close();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** Gives up on the file. */
  void discard() {
    try {
      out.close();
    } catch (IOException ignored) {
      // Its bytes are not wanted.
    }
    delete(path);
  }

  static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException ignored) {
      // It will go with the scratch folder.
    }
  }

  private IOException cannotWrite(IOException cause) {
    return new IOException(
        "Cannot write the scratch file " + path + ": " + cause.getMessage(), cause);
  }

  static int blockChecksum(byte[] chunk, int block) {
    return checksum(
        chunk, block + BlockWriter.HEADER, Bytes.getInt(chunk, block) - BlockWriter.HEADER);
  }

  /** Returns the checksum that belongs in the last four bytes of an index record or trailer. */
  static int recordChecksum(byte[] record) {
    return checksum(record, 0, record.length - Integer.BYTES);
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }
}
