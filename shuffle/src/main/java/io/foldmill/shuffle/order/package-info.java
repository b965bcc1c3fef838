/**
 * How keys compare: by a normalized prefix where that is known, else by the caller's comparator.
 */
@NullMarked
package io.foldmill.shuffle.order;

import org.jspecify.annotations.NullMarked;
