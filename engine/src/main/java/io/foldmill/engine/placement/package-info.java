/**
 * Chooses where a job's tasks run, from its settings and its bytecode. The way in is {@link
 * io.foldmill.engine.placement.Placer}.
 */
@NullMarked
package io.foldmill.engine.placement;

import org.jspecify.annotations.NullMarked;
