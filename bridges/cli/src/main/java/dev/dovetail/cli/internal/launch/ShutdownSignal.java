package dev.dovetail.cli.internal.launch;

import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Notices Ctrl-C, SIGTERM and SIGHUP while it is open, and then holds the JVM's exit back until the
 * thread which opened it has ended, so that this thread can clean up and print its errors. Any
 * thread may ask it.
 */
public final class ShutdownSignal implements AutoCloseable {
  /** The failure of a run that a signal ended. */
  public static final Failure INTERRUPTED =
      new Failure(Failure.Kind.CANCELLED, OptionalInt.empty(), "interrupted");

  private static final Duration LONGEST_CLEAN_UP = Duration.ofSeconds(60);

  private final Thread opener = Thread.currentThread();
  private final CountDownLatch signalled = new CountDownLatch(1);
  private volatile boolean closed;
  private volatile Runnable onSignal = () -> {};

  private ShutdownSignal() {}

  /** Starts to watch for a signal. */
  public static ShutdownSignal watch() {
    ShutdownSignal signal = new ShutdownSignal();
    Runtime.getRuntime().addShutdownHook(new Thread(signal::holdExit, "dovetail-signal"));
    return signal;
  }

  /**
   * Ends the process with a status. If a signal is ending it already, this returns and the caller
   * must end its thread: on JDK 17, a second exit can replace the signal's status with its own.
   */
  public static void exitUnlessSignalled(int status) {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException exiting) {
      return;
    }
    System.exit(status);
  }

  /** Returns whether a signal has come. */
  public boolean happened() {
    return signalled.getCount() == 0;
  }

  /** Runs an action when a signal comes, or now if one has. It may run twice. */
  public void then(Runnable action) {
    onSignal = action;
    if (happened()) {
      action.run();
    }
  }

  /** Waits for so long, or until a signal comes. */
  public void sleep(Duration time) throws InterruptedException {
    var unused = signalled.await(time.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    closed = true;
  }

  private void holdExit() {
    if (closed) {
      return;
    }
    signalled.countDown();
    onSignal.run();
    try {
      opener.join(LONGEST_CLEAN_UP.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
