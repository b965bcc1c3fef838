/** Makes a job's output appear whole or not at all. {@link JobOutput} is the way in. */
@NullMarked
package io.foldmill.engine.commit;

import org.jspecify.annotations.NullMarked;
