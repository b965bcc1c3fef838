package io.foldmill.shuffle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.foldmill.shuffle.order.ByteSlots;
import io.foldmill.shuffle.order.KeyOrder;
import io.foldmill.shuffle.order.LexicalOrder;
import java.util.Comparator;

/** Orders to sort by, each with the plain comparator that it must agree with. */
enum Order {
  BY_PREFIX(Comparator.naturalOrder()),
  BY_COMPARATOR(Comparator.naturalOrder()),
  /** Some unequal keys tie. */
  IGNORING_CASE(String.CASE_INSENSITIVE_ORDER),
  /** Most unequal keys tie. */
  BY_LENGTH(Comparator.comparingInt(String::length));

  @SuppressWarnings("ImmutableEnumChecker") // These have no state.
  private final Comparator<String> plain;

  Order(Comparator<String> plain) {
    this.plain = plain;
  }

  Comparator<Pair> ofPairs() {
    return Comparator.comparingInt(Pair::partition).thenComparing(Pair::key, plain);
  }

  KeyOrder ofKeys() {
    if (this != BY_PREFIX) {
      return comparing(plain);
    }
    return new LexicalOrder() {
      @Override
      protected int headerLength(byte[] key, int offset) {
        return 0;
      }
    };
  }

  static KeyOrder comparing(Comparator<String> comparator) {
    return count ->
        new ByteSlots(count) {
          @Override
          protected int compare(
              byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
            return comparator.compare(
                new String(a, aOffset, aLength, ISO_8859_1),
                new String(b, bOffset, bLength, ISO_8859_1));
          }
        };
  }
}
