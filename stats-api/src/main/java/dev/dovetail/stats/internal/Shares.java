package dev.dovetail.stats.internal;

import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Timer;
import org.jspecify.annotations.Nullable;

/** Records through a query's share, or directly if the work belongs to no query. */
public final class Shares {
  private Shares() {}

  public static void record(@Nullable Share share, Distribution distribution, long value) {
    if (share == null) {
      distribution.record(value);
    } else {
      share.record(distribution, value);
    }
  }

  public static void record(@Nullable Share share, Timer timer, long nanos) {
    if (share == null) {
      timer.record(nanos);
    } else {
      share.record(timer, nanos);
    }
  }

  public static void add(@Nullable Share share, Counter counter, long amount) {
    if (share == null) {
      counter.add(amount);
    } else {
      share.add(counter, amount);
    }
  }
}
