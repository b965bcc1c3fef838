/** The jobs of {@code foldmill example}, with the arguments and output of Hadoop's examples. */
@NullMarked
package io.foldmill.cli.example;

import org.jspecify.annotations.NullMarked;
