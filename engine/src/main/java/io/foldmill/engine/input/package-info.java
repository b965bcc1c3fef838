/** Opens the input of a map. The way in is {@link Inputs}. */
@NullMarked
package io.foldmill.engine.input;

import org.jspecify.annotations.NullMarked;
