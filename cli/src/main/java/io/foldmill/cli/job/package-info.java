/**
 * Seeing and controlling jobs: {@link JobCommand} with the flags of {@code mapred job}, and {@link
 * UiCommand}.
 */
@NullMarked
package io.foldmill.cli.job;

import org.jspecify.annotations.NullMarked;
