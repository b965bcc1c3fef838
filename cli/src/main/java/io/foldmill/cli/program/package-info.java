/** Internal. The commands that run a program which reads its own arguments, in Hadoop's manner. */
@NullMarked
package io.foldmill.cli.program;

import org.jspecify.annotations.NullMarked;
