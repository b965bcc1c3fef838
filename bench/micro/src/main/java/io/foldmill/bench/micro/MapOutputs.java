package io.foldmill.bench.micro;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.foldmill.shuffle.MemoryBudget;
import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.format.RecordBatch;
import io.foldmill.shuffle.order.ByteSlots;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.LexicalOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded records, and what the shuffle's benchmarks need in order to take them. */
public final class MapOutputs {
  /** How keys are drawn. */
  public enum Keys {
    /** Words of a vocabulary of 400,000, with a Zipf distribution. */
    ZIPF,
    UNIQUE,
    /** Unique, after 60 bytes that all have in common. */
    SHARED_PREFIX
  }

  /** The same order, as a known type has it and as a user's comparator does. */
  public enum Order {
    PREFIX,
    COMPARATOR;

    KeyOrder create() {
      return this == PREFIX ? new ByPrefix() : ByComparator::new;
    }
  }

  private MapOutputs() {}

  /** Returns records whose values are all one, or else count up. */
  static List<RecordBatch> generate(Keys keys, int records, boolean ones, long seed)
      throws IOException {
    Random random = new Random(seed);
    List<RecordBatch> batches = new ArrayList<>();
    RecordBatch batch = null;
    for (int i = 0; i < records; i++) {
      if (batch == null) {
        batch = new RecordBatch(1 << 10);
        batches.add(batch);
      }
      batch.beginRecord();
      batch.write(key(keys, random).getBytes(US_ASCII));
      batch.endKey();
      batch.writeInt(ones ? 1 : i);
      batch = batch.endRecord(0) ? null : batch;
    }
    return batches;
  }

  private static String key(Keys keys, Random random) {
    return switch (keys) {
      case ZIPF -> {
        long rank = (long) Math.pow(400_000, random.nextDouble());
        yield Long.toString((rank * 0x9E3779B97F4A7C15L) >>> (28 + rank % 20), 36);
      }
      case UNIQUE -> Long.toString(random.nextLong() >>> 1, 36);
      case SHARED_PREFIX -> "/shared".repeat(9).substring(3) + key(Keys.UNIQUE, random);
    };
  }

  /** Returns a workspace that is large enough never to spill. */
  static Workspace newWorkspace() {
    return new Workspace(
        MemoryBudget.ofBytes(Long.MAX_VALUE / 2),
        1,
        () -> {
          throw new IOException("This benchmark must not spill.");
        },
        () -> {});
  }

  private static final class ByPrefix extends LexicalOrder {
    @Override
    protected int headerLength(byte[] key, int offset) {
      return 0;
    }
  }

  private static final class ByComparator extends ByteSlots {
    ByComparator(int count) {
      super(count);
    }

    @Override
    protected int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
      return Arrays.compareUnsigned(a, aOffset, aOffset + aLength, b, bOffset, bOffset + bLength);
    }
  }
}
