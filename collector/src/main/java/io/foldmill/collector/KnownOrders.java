package io.foldmill.collector;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.order.LexicalOrder;
import io.foldmill.shuffle.order.PrefixOrder;
import java.util.Set;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** The prefixes of the comparators that are known by their exact class. */
final class KnownOrders {
  private static final String PACKAGE = "org.apache.hadoop.io.";
  private static final Set<String> AVRO_COMPARATORS =
      Set.of(
          "org.apache.avro.hadoop.io.AvroKeyComparator",
          "org.apache.avro.mapred.AvroKeyComparator");

  private KnownOrders() {}

  /** Returns an order only if the keys are the comparator's own type, in its own format. */
  static @Nullable PrefixOrder find(RawComparator<?> comparator, Schema<?, ?> schema) {
    if (AVRO_COMPARATORS.contains(comparator.getClass().getName())) {
      return AvroOrder.of(comparator);
    }
    if (!(comparator instanceof WritableComparator writable)
        || writable.getKeyClass() != schema.keyClass
        || !(schema.keys instanceof DirectCodec || schema.keys instanceof WritableCodec)) {
      return null;
    }
    // By name, so that a job loads only the classes that it uses.
    Class<?> type =
        comparator.getClass() == WritableComparator.class ? schema.keyClass : comparator.getClass();
    return switch (type.getName()) {
      case PACKAGE + "Text$Comparator" -> new TextOrder();
      case PACKAGE + "BytesWritable$Comparator" -> new BytesOrder();
      case PACKAGE + "NullWritable$Comparator",
          PACKAGE + "BooleanWritable$Comparator",
          PACKAGE + "ByteWritable$Comparator",
          PACKAGE + "ShortWritable$Comparator",
          PACKAGE + "IntWritable$Comparator",
          PACKAGE + "LongWritable$Comparator" ->
          NumberOrder.INTEGER;
      case PACKAGE + "LongWritable$DecreasingComparator" -> NumberOrder.DECREASING_INTEGER;
      case PACKAGE + "FloatWritable$Comparator", PACKAGE + "DoubleWritable$Comparator" ->
          NumberOrder.FLOATING_POINT;
      case PACKAGE + "VIntWritable", PACKAGE + "VLongWritable" -> NumberOrder.VARIABLE_LENGTH;
      default -> null;
    };
  }

  private static final class TextOrder extends LexicalOrder {
    @Override
    protected int headerLength(byte[] key, int offset) {
      return WritableUtils.decodeVIntSize(key[offset]);
    }
  }

  private static final class BytesOrder extends LexicalOrder {
    @Override
    protected int headerLength(byte[] key, int offset) {
      return Integer.BYTES;
    }
  }

  /** A number is its own prefix. Shorter ones are moved to the top, where the sign belongs. */
  private enum NumberOrder implements PrefixOrder {
    INTEGER,
    DECREASING_INTEGER,
    FLOATING_POINT,
    VARIABLE_LENGTH;

    @Override
    public long prefix(byte[] key, int offset, int length, int depth) {
      if (this == VARIABLE_LENGTH) {
        return variableLength(key, offset, length);
      }
      long bits = bigEndian(key, offset, length);
      if (this == FLOATING_POINT) {
        // As in Double.compare: -0.0 is below 0.0, and the one NaN that is written is above all.
        return bits ^ ((bits >> 63) >>> 1);
      }
      return this == INTEGER ? bits : ~bits;
    }

    /** The first byte is the number, or tells its sign; a negative one follows complemented. */
    private static long variableLength(byte[] key, int offset, int length) {
      if (length == 1) {
        return key[offset];
      }
      long magnitude = bigEndian(key, offset + 1, length - 1) >>> (Long.SIZE - 8 * (length - 1));
      return WritableUtils.isNegativeVInt(key[offset]) ? ~magnitude : magnitude;
    }

    private static long bigEndian(byte[] key, int offset, int length) {
      return Long.reverseBytes(Bytes.word(key, offset, length));
    }

    @Override
    public boolean isWhole(long prefix) {
      return true;
    }

    @Override
    public int sharedDepth(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
      return 0;
    }
  }
}
