package io.foldmill.engine.task;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ReflectionUtils;

/** The boundary at which classes named in a job's settings get their type arguments. */
@SuppressWarnings({
  "unchecked",
  "TypeParameterUnusedInFormals"
}) // Settings carry no such arguments.
final class UserClasses {
  private UserClasses() {}

  static <T> T create(Class<?> type, Configuration conf) {
    return (T) ReflectionUtils.newInstance(type, conf);
  }

  static <T> T cast(Object instance) {
    return (T) instance;
  }
}
