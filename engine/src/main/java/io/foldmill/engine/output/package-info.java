/** Opens the output of a task. The way in is {@link Outputs}. */
@NullMarked
package io.foldmill.engine.output;

import org.jspecify.annotations.NullMarked;
