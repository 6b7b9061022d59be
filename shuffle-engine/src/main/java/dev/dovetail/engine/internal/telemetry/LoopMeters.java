package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The loop's own statistics, and gauges of its state that other threads can read safely. */
final class LoopMeters {
  /** A cycle or a progress function that takes longer than this counts as a stall. */
  private static final long STALL_NANOS = 50_000_000;

  private static final long NONE = Long.MIN_VALUE;

  final Counter cycles;
  private final Statistics statistics;
  private final LongSupplier clock;
  private final Counter busy;
  private final Counter ownStalls;
  private final List<Registration> gauges = new ArrayList<>();
  private final AtomicLong active = new AtomicLong();
  private final AtomicLong oldestBeganAt = new AtomicLong(NONE);
  private volatile long connected;

  LoopMeters(Statistics statistics, int ranks, LongSupplier clock) {
    this.statistics = statistics;
    this.clock = clock;
    this.busy = statistics.counter(Catalogue.EVENT_LOOP_TOTAL);
    this.cycles = statistics.counter(Catalogue.EVENT_LOOP_CYCLES);
    this.ownStalls = stalls("engine");
    this.connected = ranks - 1L;
    watch(Catalogue.OPERATIONS_ACTIVE, Labels.none(), active::get);
    watch(Catalogue.OLDEST_OPERATION_AGE, Labels.none(), this::oldestAgeNanos);
    watch(Catalogue.PEERS_CONNECTED, Labels.none(), () -> connected);
  }

  void watch(Metric metric, Labels labels, LongSupplier value) {
    gauges.add(statistics.gauge(metric, labels, value));
  }

  void cycleEnded(long beganAt, int openOperations, long oldestOpenedAt) {
    active.lazySet(openOperations);
    oldestBeganAt.lazySet(openOperations == 0 ? NONE : oldestOpenedAt);
    if (statistics.isEnabled()) {
      long nanos = clock.getAsLong() - beganAt;
      busy.add(nanos);
      cycles.increment();
      if (nanos > STALL_NANOS) {
        ownStalls.increment();
      }
    }
  }

  void functionCalled(String name, long nanos) {
    if (nanos > STALL_NANOS) {
      stalls(name).increment();
    }
  }

  void setConnected(int peers) {
    connected = peers;
  }

  /** Freezes the gauges, so that the statistics no longer point at this engine. */
  void close() {
    connected = 0;
    active.set(0);
    oldestBeganAt.set(NONE);
    gauges.forEach(Registration::close);
  }

  private long oldestAgeNanos() {
    long beganAt = oldestBeganAt.get();
    return beganAt == NONE ? 0 : clock.getAsLong() - beganAt;
  }

  private Counter stalls(String function) {
    return statistics.counter(Catalogue.EVENT_LOOP_STALLS, Labels.of("function", function));
  }
}
