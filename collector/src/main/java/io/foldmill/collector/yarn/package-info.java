/**
 * Internal. Foldmill's sort inside Hadoop's own map tasks on a cluster. Hadoop loads {@code
 * PluginEntry}, which is under {@code src/main/java8} so that any node can load it.
 */
@NullMarked
package io.foldmill.collector.yarn;

import org.jspecify.annotations.NullMarked;
