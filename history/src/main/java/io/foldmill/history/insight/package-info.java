/** What the events of a job say about it: each {@link Try}. */
@NullMarked
package io.foldmill.history.insight;

import org.jspecify.annotations.NullMarked;
