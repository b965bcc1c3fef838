/**
 * Internal. Every job leaves a log on disk. {@link History} is the way in: it records a job, and
 * finds, follows and controls the jobs of any process of the same user. There is no daemon.
 */
@NullMarked
package io.foldmill.history;

import org.jspecify.annotations.NullMarked;
