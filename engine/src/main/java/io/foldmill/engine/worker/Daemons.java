package io.foldmill.engine.worker;

/** Starts the threads that serve a connection, which must never keep a JVM alive. */
final class Daemons {
  private Daemons() {}

  static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
