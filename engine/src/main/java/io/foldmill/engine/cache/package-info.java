/**
 * The distributed cache on one machine: private copies of a job's files, their links, and the class
 * loader.
 */
@NullMarked
package io.foldmill.engine.cache;

import org.jspecify.annotations.NullMarked;
