/**
 * Chooses where a job's tasks run, from its settings and its bytecode. The way in is {@link
 * io.foldmill.engine.placement.Placer}, which holds the rules.
 *
 * <p>The evidence is gathered in steps. {@code JobSettings} finds the classes that the job names,
 * {@code Reach} the methods that tasks can run, and {@code Aliases} what those do to each static
 * field; {@code Findings} sums that up. Only if threads will not do, {@code Ties} looks for what
 * would be lost in another JVM. Library code is never read: {@code Libraries}, {@code Types} and
 * {@code LibraryCalls} hold what is assumed of it.
 */
@NullMarked
package io.foldmill.engine.placement;

import org.jspecify.annotations.NullMarked;
