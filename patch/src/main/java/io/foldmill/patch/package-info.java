/** Run by the build: rewrites Hadoop's jars into the faster ones that the command bundles. */
@NullMarked
package io.foldmill.patch;

import org.jspecify.annotations.NullMarked;
