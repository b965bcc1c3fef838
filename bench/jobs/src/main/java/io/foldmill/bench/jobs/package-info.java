/** The benchmark's jobs, written as a user would write them: for Hadoop, unaware of Foldmill. */
@NullMarked
package io.foldmill.bench.jobs;

import org.jspecify.annotations.NullMarked;
