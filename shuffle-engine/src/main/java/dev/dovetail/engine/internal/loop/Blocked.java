package dev.dovetail.engine.internal.loop;

import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Times the waits of users' threads that no operation accounts for. Any thread may call it. */
public final class Blocked {
  /** What a thread waits for. */
  public enum On {
    CONNECT,
    RESET,
    MESSAGE,
    GATHER,
    COMMAND_QUEUE;

    public Counter counter(Statistics statistics) {
      String label = EnumLabels.of(this);
      return statistics.counter(Catalogue.THREAD_BLOCKED, Labels.of("cause", label));
    }
  }

  private static final long SLICE_NANOS = 500_000_000;

  private final Map<On, Counter> counters = new EnumMap<>(On.class);
  private final Driver driver;
  private final LongSupplier clock;

  public Blocked(Statistics statistics, Driver driver, LongSupplier clock) {
    this.driver = driver;
    this.clock = clock;
    for (On cause : On.values()) {
      counters.put(cause, cause.counter(statistics));
    }
  }

  /** As {@link Driver#await}. */
  public boolean await(On cause, BooleanSupplier condition, long timeoutNanos)
      throws InterruptedException {
    return await(Objects.requireNonNull(counters.get(cause))::add, condition, timeoutNanos);
  }

  /** As {@link Driver#await}, and reports the time waited in slices while the wait lasts. */
  public boolean await(LongConsumer waited, BooleanSupplier condition, long timeoutNanos)
      throws InterruptedException {
    long left = timeoutNanos;
    long began = clock.getAsLong();
    do {
      try {
        if (driver.await(condition, Math.min(left, SLICE_NANOS))) {
          return true;
        }
      } finally {
        long nanos = clock.getAsLong() - began;
        waited.accept(nanos);
        began += nanos;
        left -= nanos;
      }
    } while (left > 0);
    return false;
  }

  /** As {@link Driver#awaitUninterruptibly}, for as long as it takes. */
  public void awaitUninterruptibly(On cause, BooleanSupplier condition) {
    for (boolean met = false; !met; ) {
      long began = clock.getAsLong();
      met = driver.awaitUninterruptibly(condition, SLICE_NANOS);
      Objects.requireNonNull(counters.get(cause)).add(clock.getAsLong() - began);
    }
  }
}
