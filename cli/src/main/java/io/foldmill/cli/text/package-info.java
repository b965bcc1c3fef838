/** Internal. The build step that gives the command's copy of Hadoop a faster {@code Text}. */
@NullMarked
package io.foldmill.cli.text;

import org.jspecify.annotations.NullMarked;
