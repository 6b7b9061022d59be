package dev.dovetail.monitor;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest that each rank of one job has sent, and what the monitor wants of it. Any thread may
 * call it.
 */
final class MonitoredJob {
  private static final long STACKS_PERIOD_NANOS = 2_000_000_000;

  /** Instants are on the monitor's clock. */
  private static final class Slot {
    @Nullable RankUpdate update;
    long heardAt;
    RankUpdate.@Nullable Report report;
    boolean reportWanted;
    List<RankUpdate.ThreadStack> stacks = List.of();
    long stacksAt = -STACKS_PERIOD_NANOS;
  }

  final String id;

  /** Its id, with a number if another job had that. */
  final String name;

  private final LongSupplier clock;
  private final Slot[] slots;
  private long run;
  private long reportCount;
  private int stacksWantedOf = -1;
  private @Nullable Failure launchersFailure;

  MonitoredJob(String id, String name, long run, int ranks, LongSupplier clock) {
    this.id = id;
    this.name = name;
    this.run = run;
    this.clock = clock;
    this.slots = new Slot[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      slots[rank] = new Slot();
      slots[rank].heardAt = clock.getAsLong();
    }
  }

  synchronized boolean claims(RankUpdate update) {
    return id.equals(update.job())
        && slots.length == update.ranks()
        && (run == update.run() || run == 0 || update.run() == 0);
  }

  /** Returns the flags of the answer. An update that a later one has overtaken is dropped. */
  synchronized int accept(RankUpdate update) {
    Slot slot = slots[update.rank()];
    RankUpdate before = slot.update;
    if (before != null
        && before.statisticsId() == update.statisticsId()
        && before.sequence() >= update.sequence()) {
      return 0;
    }
    long now = clock.getAsLong();
    run = run == 0 ? update.run() : run;
    slot.update = update;
    slot.heardAt = now;
    if (update.report() != null) {
      slot.report = update.report();
      slot.reportWanted = false;
      reportCount++;
    }
    if (!update.stacks().isEmpty()) {
      slot.stacks = update.stacks();
      slot.stacksAt = now;
    }
    boolean wantsStacks =
        update.rank() == stacksWantedOf && now - slot.stacksAt >= STACKS_PERIOD_NANOS;
    return (slot.reportWanted ? RankUpdate.SEND_REPORT : 0)
        | (wantsStacks ? RankUpdate.SEND_STACKS : 0);
  }

  synchronized void fail(Failure failure) {
    launchersFailure = failure;
  }

  /** Stacks are of one stall, so those of the rank that was asked before are dropped. */
  synchronized void wantStacksOf(int rank) {
    if (stacksWantedOf >= 0 && stacksWantedOf != rank) {
      slots[stacksWantedOf].stacks = List.of();
    }
    stacksWantedOf = rank;
  }

  synchronized void wantReports() {
    for (Slot slot : slots) {
      slot.reportWanted = true;
    }
  }

  /** Returns whether a rank that can still answer has yet to send the report that is wanted. */
  synchronized boolean awaitsReports() {
    long now = clock.getAsLong();
    return Arrays.stream(slots)
        .anyMatch(
            slot ->
                slot.reportWanted
                    && now - slot.heardAt < JobState.SILENT_NANOS
                    && (slot.update == null || !slot.update.closed()));
  }

  /** Returns a number that rises with each report. */
  synchronized long reportCount() {
    return reportCount;
  }

  synchronized List<RankUpdate.Report> reports() {
    return Arrays.stream(slots).map(slot -> slot.report).filter(Objects::nonNull).toList();
  }

  synchronized long bytes() {
    return Arrays.stream(slots)
        .mapToLong(
            slot ->
                (slot.report == null ? 0L : slot.report.bytes().length)
                    + (slot.update == null ? 0 : slot.update.lifetime().length))
        .sum();
  }

  JobState state() {
    List<JobState.LastUpdate> heard = new ArrayList<>(slots.length);
    Failure known;
    synchronized (this) {
      long now = clock.getAsLong();
      known = launchersFailure;
      for (Slot slot : slots) {
        heard.add(new JobState.LastUpdate(slot.update, now - slot.heardAt, slot.stacks));
      }
    }
    return new JobState(name, heard, known);
  }
}
