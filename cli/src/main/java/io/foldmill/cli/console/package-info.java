/** Internal. What the command says on stderr: log lines, progress, and errors. */
@NullMarked
package io.foldmill.cli.console;

import org.jspecify.annotations.NullMarked;
