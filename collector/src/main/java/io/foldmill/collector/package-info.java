/**
 * Internal. Hadoop's keys, comparators, serializers and combiners over the shuffle.
 *
 * <p>A map writes to a {@code SortingCollector}, which leaves a {@code MapOutput}; a {@code
 * ReduceInput} feeds one partition of all of them to a reducer. Types that are known by their exact
 * class take direct paths, and all others go through Hadoop's own interfaces.
 *
 * <p>A {@code Schema} is what one task knows of the job's types. The other parts:
 *
 * <ul>
 *   <li>Bytes: {@code RecordEncoder} writes records with a {@code Codec}, such as {@code
 *       DirectCodec} or {@code WritableCodec}.
 *   <li>Order: {@code KeyComparator} applies a comparator, by a prefix from {@code KnownOrders},
 *       {@code FieldOrder} or {@code AvroSpeller} where there is one, and through {@code
 *       ObjectSlots} or {@code RawSlots} otherwise. {@code GuessedOrder} spares those most of their
 *       comparisons.
 *   <li>Groups: {@code GroupContext} and {@code GroupIterator} are the two APIs' views of a sorted
 *       stream, for a reducer and for the {@code JobCombiner} alike.
 * </ul>
 */
@NullMarked
package io.foldmill.collector;

import org.jspecify.annotations.NullMarked;
