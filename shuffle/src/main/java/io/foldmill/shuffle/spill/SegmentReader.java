package io.foldmill.shuffle.spill;

import io.foldmill.shuffle.DamagedSpillException;
import io.foldmill.shuffle.format.BlockReader;
import io.foldmill.shuffle.format.BlockWriter;
import io.foldmill.shuffle.format.Bytes;
import java.io.IOException;

/**
 * Reads a segment in place while it is in memory, and through a buffer, checked, once it is not.
 */
final class SegmentReader extends BlockReader {
  private static final byte[] NO_BUFFER = {};

  private final Segment segment;
  private final int bufferSize;
  private long position;

  // The bytes from position on that have been read from disk.
  private byte[] buffer = NO_BUFFER;
  private int bufferOffset;
  private int buffered;

  SegmentReader(Segment segment, int bufferSize) {
    this.segment = segment;
    this.bufferSize = bufferSize;
    position = segment.start();
  }

  @Override
  protected boolean nextBlock() throws IOException {
    if (position == segment.end()) {
      return false;
    }
    Contents contents = segment.run().contents();
    if (contents instanceof InMemory memory) {
      int chunk = memory.chunkAt(position);
      position += enter(memory.chunk(chunk), (int) (position - memory.chunkStart(chunk)));
    } else {
      readBlock((OnDisk) contents);
    }
    return true;
  }

  private void readBlock(OnDisk disk) throws IOException {
    if (!holdsBlock()) {
      refill(disk);
    }
    // A full buffer is at least as large as any block that was written.
    if (!holdsBlock()
        || RunFile.blockChecksum(buffer, bufferOffset)
            != Bytes.getInt(buffer, bufferOffset + BlockWriter.CHECKSUM_OFFSET)) {
      throw new DamagedSpillException(
          disk.file(), "the block at byte " + (disk.start() + position) + " fails its checksum");
    }
    int length = enter(buffer, bufferOffset);
    bufferOffset += length;
    buffered -= length;
    position += length;
  }

  private boolean holdsBlock() {
    int length = buffered < BlockWriter.HEADER ? 0 : Bytes.getInt(buffer, bufferOffset);
    return length > BlockWriter.HEADER && length <= buffered;
  }

  private void refill(OnDisk disk) throws IOException {
    if (buffer == NO_BUFFER) {
      buffer = new byte[bufferSize];
    }
    System.arraycopy(buffer, bufferOffset, buffer, 0, buffered);
    bufferOffset = 0;
    int wanted = (int) Math.min(bufferSize, segment.end() - position);
    disk.read(position + buffered, buffer, buffered, wanted - buffered);
    buffered = wanted;
  }
}
