package io.foldmill.collector;

import io.foldmill.shuffle.format.Bytes;
import io.foldmill.shuffle.order.KeySlots;
import io.foldmill.shuffle.order.LexicalOrder;
import io.foldmill.shuffle.order.PrefixOrder;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field.Order;
import org.jspecify.annotations.Nullable;

/**
 * The order of Avro's key comparators, for schemas under which only equal bytes are equal. A key is
 * spelt anew, so that the spellings sort as plain bytes do.
 */
final class AvroOrder implements PrefixOrder {
  private static final LexicalOrder PLAIN =
      new LexicalOrder() {
        @Override
        protected int headerLength(byte[] key, int offset) {
          return 0;
        }
      };

  private final Schema schema;

  private AvroOrder(Schema schema) {
    this.schema = schema;
  }

  /** Takes one of Avro's two comparators, which keep their schema to themselves. */
  static @Nullable AvroOrder of(Object comparator) {
    for (Field field : comparator.getClass().getDeclaredFields()) {
      try {
        if (field.trySetAccessible() && field.get(comparator) instanceof Schema schema) {
          Set<Schema> records = Collections.newSetFromMap(new IdentityHashMap<>());
          return canSpell(schema, records) ? new AvroOrder(schema) : null;
        }
      } catch (IllegalAccessException e) {
        return null;
      }
    }
    return null;
  }

  /** Arrays have several encodings, NaN has too, and an ignored field may hold anything. */
  private static boolean canSpell(Schema type, Set<Schema> seen) {
    return switch (type.getType()) {
      case ARRAY, MAP, FLOAT, DOUBLE -> false;
      case UNION -> type.getTypes().stream().allMatch(branch -> canSpell(branch, seen));
      case RECORD ->
          !seen.add(type)
              || type.getFields().stream()
                  .allMatch(f -> f.order() != Order.IGNORE && canSpell(f.schema(), seen));
      default -> true;
    };
  }

  @Override
  public long prefix(byte[] key, int offset, int length, int depth) {
    Spelling spelt = new Spelling(key, offset, length, schema);
    return PLAIN.prefix(spelt.out, 0, spelt.size, depth);
  }

  @Override
  public boolean isWhole(long prefix) {
    return PLAIN.isWhole(prefix);
  }

  @Override
  public int sharedDepth(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
    Spelling first = new Spelling(a, aOffset, aLength, schema);
    Spelling second = new Spelling(b, bOffset, bLength, schema);
    return PLAIN.sharedDepth(first.out, 0, first.size, second.out, 0, second.size);
  }

  /** Spells a key once, however often it is compared. */
  @Override
  public KeySlots newSlots(int count) {
    KeySlots spellings = PLAIN.newSlots(count);
    return new KeySlots() {
      @Override
      public long load(int slot, byte[] key, int offset, int length) throws IOException {
        Spelling spelt = new Spelling(key, offset, length, schema);
        return spellings.load(slot, spelt.out, 0, spelt.size);
      }

      @Override
      public int compare(int a, int b) {
        return spellings.compare(a, b);
      }

      @Override
      public boolean isWhole(long prefix) {
        return spellings.isWhole(prefix);
      }
    };
  }

  /** No value's spelling begins with another's, so fields can follow each other, or be inverted. */
  private static final class Spelling {
    final byte[] out;
    int size;
    private final byte[] in;
    private int at;

    Spelling(byte[] key, int offset, int length, Schema schema) {
      in = key;
      at = offset;
      out = new byte[2 * length + Bytes.SLACK];
      value(schema);
    }

    private void value(Schema type) {
      switch (type.getType()) {
        case INT, LONG, ENUM -> number(readNumber());
        case STRING, BYTES -> text((int) readNumber());
        case BOOLEAN -> out[size++] = in[at++];
        case FIXED -> {
          System.arraycopy(in, at, out, size, type.getFixedSize());
          at += type.getFixedSize();
          size += type.getFixedSize();
        }
        case UNION -> {
          long branch = readNumber();
          number(branch);
          value(type.getTypes().get((int) branch));
        }
        case RECORD -> type.getFields().forEach(this::field);
        default -> {} // Null has no bytes.
      }
    }

    private void field(Schema.Field field) {
      int start = size;
      value(field.schema());
      if (field.order() == Order.DESCENDING) {
        for (int i = start; i < size; i++) {
          out[i] = (byte) ~out[i];
        }
      }
    }

    /** A byte for the sign and the width, then the digits. */
    private void number(long number) {
      int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(number ^ (number >> 63))) / 8;
      out[size++] = (byte) (number < 0 ? 0x7f - width : 0x80 + width);
      for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
        out[size++] = (byte) (number >> shift);
      }
    }

    /** Ends with a 0, so a 0 or a 1 within becomes a 1 and itself. */
    private void text(int length) {
      for (int end = at + length; at < end; at++) {
        if ((in[at] & ~1) == 0) {
          out[size++] = 1;
        }
        out[size++] = in[at];
      }
      out[size++] = 0;
    }

    private long readNumber() {
      long zigzag = 0;
      int shift = 0;
      byte next;
      do {
        next = in[at++];
        zigzag |= (next & 0x7fL) << shift;
        shift += 7;
      } while (next < 0);
      return (zigzag >>> 1) ^ -(zigzag & 1);
    }
  }
}
