package dev.dovetail.micrometer;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Summary;
import io.micrometer.core.instrument.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A recent lifetime snapshot. Any thread may use it.
 *
 * <p>Micrometer asks each meter for its value separately, and a snapshot for each would make a
 * publication quadratic. Snapshots are taken under the lock, so that values never fall.
 */
final class Readings {
  private static final long MAX_AGE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Statistics statistics;
  private final Clock clock;
  private Snapshot snapshot = Snapshot.empty();
  private long takenNanos;

  Readings(Statistics statistics, Clock clock) {
    this.statistics = statistics;
    this.clock = clock;
  }

  synchronized Snapshot renew() {
    snapshot = statistics.withGaugeTimeout(Duration.ofSeconds(1)).lifetime();
    takenNanos = clock.monotonicTime();
    return snapshot;
  }

  /** Takes a series from an earlier snapshot; series never go away. */
  synchronized Summary read(String name, Labels labels) {
    if (clock.monotonicTime() - takenNanos > MAX_AGE_NANOS) {
      renew();
    }
    return Objects.requireNonNull(snapshot.series(name).get(labels));
  }
}
