/** How records are laid out in bytes: batches on the way in, blocks of entries from then on. */
@NullMarked
package io.foldmill.shuffle.format;

import org.jspecify.annotations.NullMarked;
