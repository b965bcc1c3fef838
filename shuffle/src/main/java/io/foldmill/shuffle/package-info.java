/** Internal. Bytes in, sorted groups out, under one memory budget. */
@NullMarked
package io.foldmill.shuffle;

import org.jspecify.annotations.NullMarked;
