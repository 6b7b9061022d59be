package dev.dovetail.cli.internal.launch;

import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Notices Ctrl-C, SIGTERM and SIGHUP, and holds the JVM's exit back until it is closed, so that the
 * thread which opened it can end the run in order. Any thread may ask it.
 */
public final class ShutdownSignal implements AutoCloseable {
  /** The failure of a run that a signal ended. */
  public static final Failure INTERRUPTED =
      new Failure(Failure.Kind.CANCELLED, OptionalInt.empty(), "interrupted");

  private static final Duration LONGEST_CLEAN_UP = Duration.ofSeconds(60);

  private final CountDownLatch signalled = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Runnable onSignal = () -> {};

  private ShutdownSignal() {}

  /** Starts to watch for a signal. */
  public static ShutdownSignal watch() {
    ShutdownSignal signal = new ShutdownSignal();
    Runtime.getRuntime().addShutdownHook(new Thread(signal::holdExit, "dovetail-signal"));
    return signal;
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
    closed.countDown();
  }

  private void holdExit() {
    signalled.countDown();
    onSignal.run();
    try {
      var unused = closed.await(LONGEST_CLEAN_UP.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
