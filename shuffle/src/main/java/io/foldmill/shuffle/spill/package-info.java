/** Sorted runs: in memory while the budget has room, in checksummed files otherwise. */
@NullMarked
package io.foldmill.shuffle.spill;

import org.jspecify.annotations.NullMarked;
