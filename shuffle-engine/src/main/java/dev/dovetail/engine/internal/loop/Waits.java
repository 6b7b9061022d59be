package dev.dovetail.engine.internal.loop;

import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.profile.Failure;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * How other threads wait for the loop, and what they throw on a failure. Any thread may call it.
 */
public final class Waits {
  /** A long wait is reported in parts of this length, so that it shows while it lasts. */
  private static final long SLICE_NANOS = 500_000_000;

  final Threads threads;
  private final LoopClock clock;
  private final CallerListener listener;
  private final FailureExceptions exceptions;

  public Waits(
      Threads threads, LoopClock clock, CallerListener listener, FailureExceptions exceptions) {
    this.threads = threads;
    this.clock = clock;
    this.listener = listener;
    this.exceptions = exceptions;
  }

  /** As {@link LoopDriver#await}, for a wait that an operation's own events account for. */
  public boolean await(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
    return threads.driver.await(condition, timeoutNanos);
  }

  /** As {@link LoopDriver#await}, and reports the time waited. */
  public boolean await(BlockCause cause, BooleanSupplier condition, long timeoutNanos)
      throws InterruptedException {
    return await(cause, listener, condition, timeoutNanos);
  }

  /** The same, for a wait on behalf of one operation. */
  public boolean await(
      BlockCause cause, CallerListener caller, BooleanSupplier condition, long timeoutNanos)
      throws InterruptedException {
    long left = timeoutNanos;
    long began = clock.read();
    do {
      try {
        if (threads.driver.await(condition, Math.min(left, SLICE_NANOS))) {
          return true;
        }
      } finally {
        long nanos = clock.read() - began;
        caller.threadBlocked(cause, nanos);
        began += nanos;
        left -= nanos;
      }
    } while (left > 0);
    return false;
  }

  /** As {@link LoopDriver#awaitUninterruptibly}, for as long as it takes. */
  public void awaitUninterruptibly(BlockCause cause, BooleanSupplier condition) {
    for (boolean met = false; !met; ) {
      long began = clock.read();
      met = threads.driver.awaitUninterruptibly(condition, SLICE_NANOS);
      listener.threadBlocked(cause, clock.read() - began);
    }
  }

  public RuntimeException exception(Failure failure) {
    return exceptions.create(failure, null);
  }

  /** Returns the failure that an exception carries, or else what the caller makes of it. */
  public Failure failureOf(Throwable thrown, Supplier<Failure> otherwise) {
    return Objects.requireNonNullElseGet(exceptions.failureOf(thrown), otherwise);
  }
}
