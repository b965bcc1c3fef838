/**
 * What goes into Hadoop's jars. Programs ship those jars to clusters, so nothing here may use
 * another package of Foldmill's.
 */
@NullMarked
package io.foldmill.patch.methods;

import org.jspecify.annotations.NullMarked;
