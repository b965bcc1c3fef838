/**
 * Internal. Runs jobs on this machine. {@link Engine} is the way in; from there a job passes
 * through {@code cache}, {@code placement}, {@code job}, {@code task} and {@code commit}.
 */
@NullMarked
package io.foldmill.engine;

import org.jspecify.annotations.NullMarked;
