/**
 * Internal. Bytes in, sorted groups out, under one memory budget.
 *
 * <p>A map's records enter through {@code collect}, wait in a {@code buffer}, are ordered by {@code
 * sort} and leave as the runs of {@code spill}. A reducer reads them back through {@code merge}.
 * Every step is stable: records with equal keys stay in the order in which they came.
 */
@NullMarked
package io.foldmill.shuffle;

import org.jspecify.annotations.NullMarked;
