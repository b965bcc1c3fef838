/** Internal. What makes a cold JVM reach the end of a small job sooner. */
@NullMarked
package io.foldmill.cli.startup;

import org.jspecify.annotations.NullMarked;
