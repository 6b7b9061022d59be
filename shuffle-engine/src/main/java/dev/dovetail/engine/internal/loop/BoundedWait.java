package dev.dovetail.engine.internal.loop;

/** A wait with a deadline of its own, such as for a thread to end. */
interface BoundedWait {
  void run() throws InterruptedException;

  /**
   * Waits even if the thread was interrupted before. A new interrupt ends the wait; both are kept.
   */
  static void despiteInterrupt(BoundedWait wait) {
    boolean interrupted = Thread.interrupted();
    try {
      wait.run();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
