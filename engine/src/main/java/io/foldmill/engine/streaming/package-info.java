/**
 * Runs streaming scripts in place of Hadoop's pipe classes, which cannot give a script a folder of
 * its own, stop it, or say why it died. The wire formats stay Hadoop's.
 */
@NullMarked
package io.foldmill.engine.streaming;

import org.jspecify.annotations.NullMarked;
