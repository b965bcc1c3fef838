/** Foldmill's API: {@code Job} defines, submits, watches and controls a MapReduce job. */
@NullMarked
package io.foldmill;

import org.jspecify.annotations.NullMarked;
