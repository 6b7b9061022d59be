package dev.dovetail.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * An accumulator behind a lock that writers only ever try. A writer that finds it taken, or wanted
 * by the reader, goes to the next stripe: so writers never wait for the reader, and cannot starve
 * it.
 */
final class Stripe extends Accumulator {
  private static final VarHandle HELD;

  static {
    try {
      HELD = MethodHandles.lookup().findVarHandle(Stripe.class, "held", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private volatile boolean held;
  private volatile boolean wanted;

  /** Values from threads without a ring, counted under the lock. */
  int directValues;

  Stripe(boolean histogram) {
    super(histogram);
  }

  boolean tryLock() {
    return !wanted && !held && HELD.compareAndSet(this, false, true);
  }

  void unlock() {
    HELD.setRelease(this, false);
  }

  /** The reader takes all that the stripe holds, waiting for at most the writer that is in it. */
  Summary drain() {
    wanted = true;
    try {
      for (int attempt = 0; !HELD.compareAndSet(this, false, true); attempt++) {
        pause(attempt);
      }
      try {
        return take();
      } finally {
        held = false;
      }
    } finally {
      wanted = false;
    }
  }

  /** Spins briefly, then yields: a holder that takes longer has been descheduled. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void pause(int attempt) {
    if (attempt < 64) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
  }
}
