/**
 * Internal. Jobs on a YARN cluster. Hadoop's own client stages and runs them; {@code
 * AcceleratedRunner} adds Foldmill's sort on the way, and {@code YarnService} puts {@code
 * io.foldmill.Job} in front of it.
 */
@NullMarked
package io.foldmill.hadoop.yarn;

import org.jspecify.annotations.NullMarked;
