package io.foldmill.shuffle.order;

import java.io.IOException;

/**
 * Numbered places for keys that are being compared. A key is loaded once and compared many times,
 * so whatever it takes to parse it is paid once.
 */
public interface KeySlots {
  /**
   * Puts a key into a slot. Its bytes must stay as they are while it is there.
   *
   * @return a prefix: of two keys with different prefixes, the smaller prefix has the smaller key
   */
  long load(int slot, byte[] key, int offset, int length) throws IOException;

  int compare(int a, int b);

  /** Tells whether all keys with this prefix are equal. */
  default boolean isWhole(long prefix) {
    return false;
  }
}
