/**
 * Internal. Hadoop's keys, comparators, serializers and combiners over the shuffle.
 *
 * <p>A map writes to a {@code SortingCollector}, which leaves a {@code MapOutput}; a {@code
 * ReduceInput} feeds one partition of all of them to a reducer. Types that are known by their exact
 * class take direct paths, and all others go through Hadoop's own interfaces.
 */
@NullMarked
package io.foldmill.collector;

import org.jspecify.annotations.NullMarked;
