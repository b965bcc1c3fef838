package io.foldmill.shuffle;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Kinds of map output, each aimed at a threshold of the buffer, the sort or the block format. */
enum Shape {
  /** Counted repeats. */
  ONES(6000),
  /** Slices of every size, and keys that differ only in case. */
  POSTINGS(6000),
  /** Long values that repeat in stretches, around the longest that is counted. */
  STRETCHES(2000),
  /** Every byte, zeros at the end of a key, and empty keys and values. */
  BINARY(4000),
  /** Keys that agree for long, end at every depth, and straddle the size of a short key. */
  SHARED_PREFIXES(3000),
  ONE_HOT_KEY(6000),
  /** Keys and values larger than a slice, a page or a block. */
  HUGE(40);

  private final int mostRecords;

  Shape(int mostRecords) {
    this.mostRecords = mostRecords;
  }

  List<Pair> generate(Random random, int partitions) {
    int count = random.nextInt(8) == 0 ? random.nextInt(3) : random.nextInt(mostRecords);
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      // The same key lands in different partitions, as a partitioner may also look at the value.
      pairs.add(new Pair(random.nextInt(partitions), key(random), value(random, i)));
    }
    return pairs;
  }

  private String key(Random random) {
    return switch (this) {
      case ONES, POSTINGS, STRETCHES -> text(random, "abAB", random.nextInt(6));
      case BINARY -> text(random, "\0\0\1\177\200\377", random.nextInt(10));
      case SHARED_PREFIXES ->
          "p".repeat(random.nextBoolean() ? 130 : random.nextInt(24))
              + text(random, "opq", random.nextInt(10));
      case ONE_HOT_KEY -> random.nextBoolean() ? "hot" : Long.toString(random.nextLong(), 36);
      case HUGE -> "k".repeat(hugeLength(random)) + random.nextInt(2);
    };
  }

  private String value(Random random, int number) {
    return switch (this) {
      case ONES -> random.nextInt(500) == 0 ? "2" : "1";
      case STRETCHES ->
          Integer.toString(number / 100 % 3).repeat(number / 300 % 2 == 0 ? 9 : 255 + number / 600);
      case BINARY -> text(random, "\0\0\0\1", random.nextInt(11));
      case POSTINGS, SHARED_PREFIXES, ONE_HOT_KEY -> number + ".".repeat(random.nextInt(20));
      case HUGE -> number + "v".repeat(hugeLength(random));
    };
  }

  private static int hugeLength(Random random) {
    int[] around = {8, 8, 8, 1022, 32 << 10, 65_460, 65_530, 300_000};
    int length = around[random.nextInt(around.length)];
    return length == 8 ? length : length - 8 + random.nextInt(16);
  }

  private static String text(Random random, String alphabet, int length) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < length; i++) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return text.toString();
  }
}
