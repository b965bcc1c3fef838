/**
 * Internal. What every way in shares: a {@link JobSpec} goes to a {@link JobService}, which gives a
 * {@link JobHandle}.
 */
@NullMarked
package io.foldmill.client;

import org.jspecify.annotations.NullMarked;
