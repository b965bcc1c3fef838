/**
 * Holds a map's records, grouped by key for as long as keys repeat. {@code SortBuffer} is the way
 * in.
 */
@NullMarked
package io.foldmill.shuffle.buffer;

import org.jspecify.annotations.NullMarked;
