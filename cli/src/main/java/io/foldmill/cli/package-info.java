/** Internal. The {@code foldmill} command: {@link Main} reads the command line and hands it on. */
@NullMarked
package io.foldmill.cli;

import org.jspecify.annotations.NullMarked;
