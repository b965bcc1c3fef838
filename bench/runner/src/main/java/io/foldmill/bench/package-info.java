/**
 * The benchmark's runner. A {@link io.foldmill.bench.Suite} is made of tables; each cell is a
 * {@link io.foldmill.bench.Trial} of one workload on one engine, timed as a cold process and then
 * checked.
 */
@NullMarked
package io.foldmill.bench;

import org.jspecify.annotations.NullMarked;
