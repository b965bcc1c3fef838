package io.foldmill.shuffle;

import java.io.IOException;
import java.nio.file.Path;

/** Names files in a private folder. */
public interface ScratchFiles {
  /** Returns a name that was never returned before. Any thread may call this. */
  Path next() throws IOException;
}
