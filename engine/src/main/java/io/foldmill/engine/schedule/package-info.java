/** Shares the machine's cores between the jobs of this process. */
@NullMarked
package io.foldmill.engine.schedule;

import org.jspecify.annotations.NullMarked;
