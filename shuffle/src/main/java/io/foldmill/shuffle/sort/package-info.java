/** Sorts the keys of a buffer, stably: by radix on prefixes, or by merging cache-sized chunks. */
@NullMarked
package io.foldmill.shuffle.sort;

import org.jspecify.annotations.NullMarked;
