package io.foldmill.shuffle.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stream of entries, for one thread. */
public interface Entries {
  /** Returns the next entry, or null at the end. It and its bytes are valid until the next call. */
  @Nullable Entry next() throws IOException;
}
