package io.foldmill.engine.placement;

import io.foldmill.Placement;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Where a job with this mapper must run, and a part of the reason. */
@Retention(RetentionPolicy.RUNTIME)
@interface Expect {
  Placement value();

  String because() default "";
}
