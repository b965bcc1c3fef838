package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.DamagedSpillException;
import io.foldmill.shuffle.format.Bytes;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * A run in a {@link RunFile}. It keeps neither the index in memory nor the file open, so any number
 * of runs with any number of partitions can wait on disk, or take part in one merge.
 */
record OnDisk(Path file, long start, Shape shape) implements Contents {
  /** Returns the runs in a file, in order. */
  static List<OnDisk> allIn(Path file) throws IOException {
    Deque<OnDisk> runs = new ArrayDeque<>();
    long end = file.toFile().length();
    do {
      byte[] trailer = readRecord(file, end - RunFile.TRAILER, RunFile.TRAILER);
      if (Bytes.getInt(trailer, 16) != runs.size()) {
        throw new DamagedSpillException(file, "it ends early");
      }
      Shape shape =
          new Shape(Bytes.getInt(trailer, 8), Bytes.getLong(trailer, 0), Bytes.getInt(trailer, 12));
      end -= RunFile.TRAILER + lengthWithIndex(shape);
      runs.addFirst(new OnDisk(file, end, shape));
    } while (end != 0);
    return List.copyOf(runs);
  }

  @Override
  public Segment segment(Run run, int partition) throws IOException {
    long at = start + shape.length() + (long) partition * RunFile.INDEX_RECORD;
    byte[] record = readRecord(file, at, RunFile.INDEX_RECORD);
    return new Segment(
        run, Bytes.getLong(record, 0), Bytes.getLong(record, 8), Bytes.getLong(record, 16));
  }

  /** Copies the checksums too, so that damage is still noticed by whoever reads the copy. */
  @Override
  public OnDisk writeTo(RunFile target, int following) throws IOException {
    byte[] buffer = new byte[RunFile.LARGEST_TRANSFER];
    long length = lengthWithIndex(shape);
    for (long at = 0; at < length; at += buffer.length) {
      int size = (int) Math.min(buffer.length, length - at);
      read(at, buffer, 0, size);
      target.write(buffer, size);
    }
    return target.endRun(shape, following);
  }

  /** Reads from a position within the run. */
  void read(long position, byte[] buffer, int offset, int length) throws IOException {
    read(file, start + position, buffer, offset, length);
  }

  private static long lengthWithIndex(Shape shape) {
    return shape.length() + (long) shape.partitions() * RunFile.INDEX_RECORD;
  }

  private static byte[] readRecord(Path file, long position, int length) throws IOException {
    byte[] record = new byte[length];
    read(file, position, record, 0, length);
    if (Bytes.getInt(record, length - Integer.BYTES) != RunFile.recordChecksum(record)) {
      throw new DamagedSpillException(file, "its index fails its checksum");
    }
    return record;
  }

  private static void read(Path file, long position, byte[] buffer, int offset, int length)
      throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      if (position < 0) {
        throw new EOFException();
      }
      in.seek(position);
      for (int at = 0; at < length; at += RunFile.LARGEST_TRANSFER) {
        in.readFully(buffer, offset + at, Math.min(RunFile.LARGEST_TRANSFER, length - at));
      }
    } catch (EOFException e) {
      throw new DamagedSpillException(file, "it ends early");
    } catch (IOException e) {
      if (e instanceof FileNotFoundException && Files.notExists(file)) {
        throw new DamagedSpillException(file, "it is gone");
      }
      throw new IOException("Cannot read the scratch file " + file + ": " + e.getMessage(), e);
    }
  }
}
