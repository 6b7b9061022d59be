package dev.dovetail.engine.internal.loop;

import java.util.function.BooleanSupplier;

/** Gets a {@link Duty} stepped: by threads, or by hand in a simulation. Any thread may call it. */
public interface LoopDriver {
  /** Begins to step the duty. */
  void start(Duty duty);

  /**
   * Waits until a condition holds, and may step the duty meanwhile.
   *
   * @param condition cheap, safe on any thread, and changed only by the loop or before {@link
   *     #wake}
   * @return false if the time ran out first
   */
  boolean await(BooleanSupplier condition, long timeoutNanos) throws InterruptedException;

  /** Says that the duty has new input. It may wait a moment for the caller's own next wait. */
  void wake();

  /** Says that the caller will not step the duty soon, so someone else must. */
  void handBack();

  /** Returns whether the calling thread is inside a step, where it must not wait. */
  boolean isDriving();

  /** Ends the driver's thread, once the duty has stopped. */
  void close();

  /** As {@link #awaitUninterruptibly}, but returns at once inside a step. */
  default void awaitUnlessDriving(BooleanSupplier condition, long timeoutNanos) {
    if (!isDriving()) {
      awaitUninterruptibly(condition, timeoutNanos);
    }
  }

  /** As {@link #await}, but keeps an interrupt for later. The deadline stays as it was. */
  default boolean awaitUninterruptibly(BooleanSupplier condition, long timeoutNanos) {
    boolean interrupted = false;
    long began = System.nanoTime();
    try {
      for (long left = timeoutNanos; ; ) {
        try {
          return await(condition, left);
        } catch (InterruptedException e) {
          interrupted = true;
          left = timeoutNanos - (System.nanoTime() - began);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
