package io.foldmill.engine.process;

/** Starts the threads that must never keep a JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
