package dev.dovetail.monitor;

import java.util.function.LongSupplier;

/**
 * Nanoseconds in which the monitor has run, so that a pause of its own makes no rank look silent.
 */
final class AwakeClock implements LongSupplier {
  private static final long LONGEST_TICK_NANOS = 1_000_000_000;

  private long awake;
  private long tickedAt = System.nanoTime();

  synchronized void tick() {
    awake = getAsLong();
    tickedAt = System.nanoTime();
  }

  @Override
  public synchronized long getAsLong() {
    return awake + Math.min(System.nanoTime() - tickedAt, LONGEST_TICK_NANOS);
  }
}
