/** Merges one partition of many runs, in bounded memory and on helper threads. */
@NullMarked
package io.foldmill.shuffle.merge;

import org.jspecify.annotations.NullMarked;
