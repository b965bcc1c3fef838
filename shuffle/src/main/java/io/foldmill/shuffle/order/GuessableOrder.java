package io.foldmill.shuffle.order;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order that only a comparator knows, but that may be guessed from what it does to a sample. */
public interface GuessableOrder extends KeyOrder {
  /**
   * Returns a likely outline of this order, for one thread, or null if none shows. Keys that tie in
   * the outline may be in any order. A wrong guess only costs time.
   */
  @Nullable PrefixOrder guess(List<byte[]> sortedSample) throws IOException;
}
