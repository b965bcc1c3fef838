package io.foldmill.shuffle.spill;

import java.io.IOException;
import java.util.Arrays;

/** A run in the chunks that it was written in. Positions are those that it would have on disk. */
final class InMemory implements Contents {
  private final byte[][] chunks;
  private final long[] chunkStarts;
  private final Index index;
  private final Shape shape;

  InMemory(byte[][] chunks, long[] chunkStarts, Index index, Shape shape) {
    this.chunks = chunks;
    this.chunkStarts = chunkStarts;
    this.index = index;
    this.shape = shape;
  }

  int chunkAt(long position) {
    int found = Arrays.binarySearch(chunkStarts, 0, chunks.length, position);
    return found >= 0 ? found : -found - 2;
  }

  byte[] chunk(int number) {
    return chunks[number];
  }

  long chunkStart(int number) {
    return chunkStarts[number];
  }

  @Override
  public Segment segment(Run run, int partition) {
    return new Segment(
        run, index.start(partition), index.start(partition + 1), index.valueBytes(partition));
  }

  @Override
  public OnDisk writeTo(RunFile file, int following) throws IOException {
    for (int i = 0; i < chunks.length; i++) {
      file.writeBlocks(chunks[i], (int) (chunkStarts[i + 1] - chunkStarts[i]));
    }
    file.writeIndex(index, shape.partitions());
    return file.endRun(shape, following);
  }

  @Override
  public Shape shape() {
    return shape;
  }
}
