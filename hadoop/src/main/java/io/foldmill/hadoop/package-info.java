/**
 * The way in for Hadoop's own {@code Job}, {@code JobClient} and {@code Cluster}, which find {@link
 * FoldmillProvider} on the classpath.
 */
@NullMarked
package io.foldmill.hadoop;

import org.jspecify.annotations.NullMarked;
