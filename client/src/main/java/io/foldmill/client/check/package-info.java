/**
 * Finds a job's mistakes before it runs, without running or initializing any of its classes. The
 * way in is {@link Checks}; {@link TypeInference} fills in the classes that a job left unset.
 *
 * <p>A check never stops a job on a suspicion: what depends on the data is left to the tasks.
 */
@NullMarked
package io.foldmill.client.check;

import org.jspecify.annotations.NullMarked;
