/**
 * Turns a defined job into a submitted one. {@link Submission} does it for {@code io.foldmill.Job},
 * and {@link StagedSubmission} for a job that Hadoop's own submitter has staged.
 */
@NullMarked
package io.foldmill.client.submit;

import org.jspecify.annotations.NullMarked;
