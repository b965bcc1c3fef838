package io.foldmill.shuffle.order;

/** An order of serialized keys. Keys with unequal bytes may be equal in it. */
public interface KeyOrder {
  /** Returns a comparator of its own, which one thread at a time may use. */
  KeySlots newSlots(int count);
}
