/** Starting background threads and ending child processes, for scripts and workers alike. */
@NullMarked
package io.foldmill.engine.process;

import org.jspecify.annotations.NullMarked;
