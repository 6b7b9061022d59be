package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Timer;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.EnumLabels;
import dev.dovetail.stats.internal.Shares;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The memory and spill statistics, and the running totals that hold even when those are off. */
final class Meters {
  private record ByTrigger(
      Distribution written, Timer writing, Distribution read, Timer reading, Distribution users) {}

  final AtomicLong blockedNanos = new AtomicLong();
  volatile LongConsumer onBlocked = nanos -> {};
  final AtomicLong spillNanos = new AtomicLong();
  final AtomicLong reloadNanos = new AtomicLong();
  final AtomicLong spilledBytes = new AtomicLong();
  final Distribution overbooked;
  final Distribution budgetNeeded;
  final Counter compacted;
  private final Statistics statistics;
  private final Distribution allocations;
  private final Map<Trigger, ByTrigger> triggers = new EnumMap<>(Trigger.class);
  private final Map<Tier, Timer> waits = new EnumMap<>(Tier.class);
  private final Map<Tier, Timer> wholeWaits = new EnumMap<>(Tier.class);

  Meters(Statistics statistics) {
    this.statistics = statistics;
    allocations = statistics.distribution(Catalogue.ALLOC_HOST);
    overbooked = statistics.distribution(Catalogue.MEMORY_OVERBOOKED);
    budgetNeeded = statistics.distribution(Catalogue.MEMORY_BUDGET_NEEDED);
    compacted = statistics.counter(Catalogue.SPILL_COMPACTED);
    for (Trigger trigger : Trigger.values()) {
      Labels labels = label("trigger", trigger);
      triggers.put(
          trigger,
          new ByTrigger(
              statistics.distribution(Catalogue.COPY_HOST_TO_DISK, labels),
              statistics.timer(Catalogue.COPY_HOST_TO_DISK_TIME, labels),
              statistics.distribution(Catalogue.COPY_DISK_TO_HOST, labels),
              statistics.timer(Catalogue.COPY_DISK_TO_HOST_TIME, labels),
              statistics.distribution(Catalogue.SPILLABLE_FREED, labels)));
    }
    for (Tier tier : Tier.values()) {
      waits.put(tier, statistics.timer(Catalogue.MEMORY_WAIT, label("stage", tier)));
      wholeWaits.put(tier, statistics.timer(Catalogue.MEMORY_WAIT_DURATION, label("stage", tier)));
    }
  }

  /** Asks a handle that records, so that an audit sees where the values really go. */
  Statistics statistics() {
    return compacted.statistics();
  }

  List<Registration> watch(Supplier<MemoryUsage> usage, LongSupplier pooled, LongSupplier onDisk) {
    Labels none = Labels.none();
    return List.of(
        statistics.gauge(Catalogue.MEMORY_USED, none, () -> usage.get().usedBytes()),
        statistics.gauge(Catalogue.MEMORY_RESERVED, none, () -> usage.get().reservedBytes()),
        statistics.gauge(Catalogue.MEMORY_PEAK, none, () -> usage.get().peakBytes()),
        statistics.gauge(Catalogue.MEMORY_LIMIT, none, () -> usage.get().limitBytes()),
        statistics.gauge(Catalogue.MEMORY_POOLED, none, pooled),
        statistics.gauge(Catalogue.SPILL_DISK_USED, none, onDisk));
  }

  void allocated(int size) {
    allocations.record(size);
    statistics.allocated(size);
  }

  void freed(int size) {
    statistics.freed(size);
  }

  void waited(Waiter waiter, long nanos) {
    Shares.record(
        Account.shareOf(waiter.account), Objects.requireNonNull(waits.get(waiter.tier)), nanos);
  }

  void waitEnded(Waiter waiter, long wholeNanos) {
    Shares.record(
        Account.shareOf(waiter.account),
        Objects.requireNonNull(wholeWaits.get(waiter.tier)),
        wholeNanos);
  }

  void written(@Nullable Account account, Trigger trigger, long bytes, long nanos) {
    Shares.record(Account.shareOf(account), of(trigger).written(), bytes);
    Shares.record(Account.shareOf(account), of(trigger).writing(), nanos);
    spilledBytes.addAndGet(bytes);
    spillNanos.addAndGet(nanos);
    if (account != null) {
      account.addSpilled(bytes);
    }
  }

  void readBack(@Nullable Account account, Trigger trigger, long bytes, long nanos) {
    Shares.record(Account.shareOf(account), of(trigger).read(), bytes);
    Shares.record(Account.shareOf(account), of(trigger).reading(), nanos);
    reloadNanos.addAndGet(nanos);
    spillNanos.addAndGet(nanos);
  }

  void userSpilled(Trigger trigger, long bytes, long nanos) {
    if (bytes > 0) {
      of(trigger).users().record(bytes);
      spillNanos.addAndGet(nanos);
    }
  }

  private ByTrigger of(Trigger trigger) {
    return Objects.requireNonNull(triggers.get(trigger));
  }

  private static Labels label(String key, Enum<?> value) {
    return Labels.of(key, EnumLabels.of(value));
  }
}
