package io.foldmill.cli.startup;

import io.foldmill.engine.process.Daemons;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.text.NumberFormat;
import java.util.UUID;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.Shell;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the machinery that Hadoop's client will need, on another core, while the program defines
 * its job.
 *
 * <p>A program must not be able to tell. So nobody logs in here and no setting is kept: programs
 * set {@code HADOOP_USER_NAME} or name a Kerberos file in their first lines. And a class may be
 * initialized here only if nothing that its initializer uses needs it in turn, or the two threads
 * could wait for each other.
 */
public final class WarmUp implements Runnable {
  private WarmUp() {}

  /** Starts the warm-up, and meanwhile sets up logging. */
  public static void start() {
    Daemons.start("foldmill-warm-up", new WarmUp());
    Daemons.start("foldmill-class-list", new ClassList());
    Logging.await();
  }

  /** Goes in the order in which a typical program asks. */
  @Override
  @SuppressWarnings("ReturnValueIgnored") // What counts is the first use, not its result.
  public void run() {
    try {
      Runnable.class.getAnnotations();
      UUID.randomUUID();
      NumberFormat.getInstance();
      Logging.await();
      MethodHandles.Lookup classes = MethodHandles.lookup();
      classes.ensureInitialized(Shell.class);
      classes.ensureInitialized(ReflectionUtils.class);
      classes.ensureInitialized(UserGroupInformation.class);
      ManagementFactory.getGarbageCollectorMXBeans();
    } catch (Exception | LinkageError e) {
      Logging.LOG.debug("The warm-up ended early; whoever needs that part will report it", e);
    }
  }

  /** SLF4J complains if it is used during its set-up, which this class's initialization guards. */
  private static final class Logging {
    static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

    static void await() {}
  }
}
