/** Drives a map's records through buffer, sort and combiner into runs. */
@NullMarked
package io.foldmill.shuffle.collect;

import org.jspecify.annotations.NullMarked;
