/**
 * The format of a log: versioned JSON lines. {@link LogWriter} is on the path of every job, so it
 * only streams; {@link LogReader} is not, and may take its time to start.
 */
@NullMarked
package io.foldmill.history.log;

import org.jspecify.annotations.NullMarked;
