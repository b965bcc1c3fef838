/** Serves {@code file://} with java.nio. A {@link FileScope} holds what one try does with it. */
@NullMarked
package io.foldmill.engine.fs;

import org.jspecify.annotations.NullMarked;
