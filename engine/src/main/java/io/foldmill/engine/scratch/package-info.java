/** Folders that belong to a living process, and that a later one clears if the first has died. */
@NullMarked
package io.foldmill.engine.scratch;

import org.jspecify.annotations.NullMarked;
