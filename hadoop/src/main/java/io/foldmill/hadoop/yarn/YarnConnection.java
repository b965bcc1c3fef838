package io.foldmill.hadoop.yarn;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, as Hadoop's client sees it. It connects at the first call, because Hadoop would
 * swallow an error from the provider that opens it, and tries again at the next if that fails.
 */
public final class YarnConnection implements InvocationHandler {
  /**
   * Means {@code yarn}, and reaches Foldmill even if Hadoop's provider is first on the classpath.
   */
  static final String FRAMEWORK = "foldmill-yarn";

  private final Configuration conf;
  private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
  private @Nullable AcceleratedRunner runner;

  private YarnConnection(Configuration conf) throws IOException {
    this.conf = conf;
  }

  /** Says whether this {@code mapreduce.framework.name} stands for a YARN cluster. */
  public static boolean serves(String framework) {
    return framework.equals(MRConfig.YARN_FRAMEWORK_NAME) || framework.equals(FRAMEWORK);
  }

  /** Returns a protocol that acts as the current user. It is {@link Closeable} too. */
  public static ClientProtocol open(Configuration conf) throws IOException {
    return (ClientProtocol)
        Proxy.newProxyInstance(
            YarnConnection.class.getClassLoader(),
            new Class<?>[] {ClientProtocol.class, Closeable.class},
            new YarnConnection(conf));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] args)
      throws Throwable {
    if (method.getDeclaringClass() == Closeable.class) {
      close();
      return null;
    }
    try {
      return method.invoke(method.getDeclaringClass() == Object.class ? this : connect(), args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private synchronized AcceleratedRunner connect() throws IOException, InterruptedException {
    if (runner == null) {
      Reachability.check(conf);
      // Hadoop's stubs keep the identity that they were made under.
      PrivilegedExceptionAction<AcceleratedRunner> create = () -> new AcceleratedRunner(conf);
      runner = user.doAs(create);
    }
    return runner;
  }

  private synchronized void close() throws IOException {
    if (runner != null) {
      runner.close();
      runner = null;
    }
  }
}
