package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.StepRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says why a rank's step took longer than its peers', and how much of that a repair removes. */
final class StepCauses {
  /** The call is the one whose bytes explain a skew. */
  record Part(Culprit culprit, long nanos, @Nullable Call skewed) {}

  /** Work may grow this much faster than its bytes do, as caches overflow. */
  private static final double SKEW_SLACK = 1.5;

  /** A few bytes explain no long step, unless the time is in proportion to them. */
  private static final double MOST_NANOS_A_BYTE = 2_000;

  private static final long LEAST_SKEW_BYTES = 1024;

  /** The opening and the finishing of two calls. */
  private static final int MOST_SKIPPED_STEPS = 4;

  /** One step's time on all ranks: on a core, waiting for one, and neither. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Cores(int[] steps, Spread cpu, Spread runDelay, Spread idle) {}

  final Excess own;
  final Excess consuming;
  private final Alignment run;
  private final long[][] cpu;
  private final long[][] runDelay;
  private final Set<int[]> slots = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<int[], Cores> coresBySlot = new IdentityHashMap<>();
  private final IdentityHashMap<int[], Long> skewedOwn = new IdentityHashMap<>();
  private final IdentityHashMap<int[], Long> skewedConsuming = new IdentityHashMap<>();

  StepCauses(Alignment run, double runNanos) {
    this.run = run;
    long[][] ownNanos = bySteps();
    long[][] consumingNanos = bySteps();
    this.cpu = bySteps();
    this.runDelay = bySteps();
    StepTimes times = new StepTimes();
    for (Section section : run.sections) {
      for (RankTrace rank : run.ranks) {
        for (int step = section.firstStep[rank.rank]; step < section.stepsEnd[rank.rank]; step++) {
          times.load(run, section, rank, step);
          ownNanos[rank.rank][step] = times.own;
          consumingNanos[rank.rank][step] = times.consuming;
          cpu[rank.rank][step] = times.cpu;
          runDelay[rank.rank][step] = times.runDelay;
        }
      }
    }
    Collection<List<Excess.Slot>> series = series();
    this.own = new Excess(ownNanos, series, runNanos);
    this.consuming = new Excess(consumingNanos, series, runNanos);
    run.ranks.forEach(rank -> rank.starved = isStarved(rank));
  }

  /** Explains a step that has a lasting excess. */
  Part explain(Excess excess, RankTrace rank, int step) {
    long nanos = excess.lasting[rank.rank][step];
    Call skewed = skewedCall(excess, rank, step);
    // Work that is spread comes back in an equal share, and so does that of the other skewed ranks.
    long removed =
        Math.min(
            skewed == null ? nanos : nanos - skewedNanos(excess, rank, step) / run.ranks.size(),
            beyondSharing(rank, step, skewed != null));
    Reason reason =
        skewed != null
            ? Reason.SKEW
            : rank.starved ? Reason.CPU_STARVED : excess == own ? Reason.OWN_CODE : Reason.CONSUMER;
    return new Part(Culprit.of(reason, rank.rank), Math.max(0, removed), skewed);
  }

  /** Returns the rest of a step's own time beyond the typical, unless it only lacked a core. */
  long imbalance(RankTrace rank, int step) {
    long nanos =
        own.values[rank.rank][step] - own.typical[rank.rank][step] - own.lasting[rank.rank][step];
    if (nanos <= 0 || runDelay[rank.rank][step] == 0) {
      return nanos;
    }
    Cores cores = cores(rank, step);
    long working =
        total(rank.rank, step)
            - runDelay[rank.rank][step]
            - cores.cpu.typical()
            - cores.idle.typical();
    return Math.min(
        nanos, Math.min(working - own.lasting[rank.rank][step], beyondSharing(rank, step, false)));
  }

  /**
   * Returns the part of a step's wait for a core that another rank's extra work caused, or null.
   */
  @Nullable Part crowding(RankTrace rank, int step) {
    if (rank.ranksOnHost <= rank.coresOnHost
        || runDelay[rank.rank][step] == 0
        || slot(rank, step) == null) {
      return null;
    }
    Cores cores = cores(rank, step);
    RankTrace rival = run.ranks.get(cores.cpu.largestRank);
    int rivalsStep = cores.steps[rival.rank];
    if (rival == rank || rival.trace.host() != rank.trace.host()) {
      return null;
    }
    Excess excess =
        consuming.lasting[rival.rank][rivalsStep] > own.lasting[rival.rank][rivalsStep]
            ? consuming
            : own;
    Part cause =
        excess.lasting[rival.rank][rivalsStep] > 0
            ? explain(excess, rival, rivalsStep)
            : new Part(Culprit.of(Reason.IMBALANCE, -1), 0, null);
    long nanos =
        Math.min(
            cores.cpu.most - cores.cpu.typical(), beyondSharing(rank, step, cause.skewed != null));
    return new Part(cause.culprit, Math.min(nanos, runDelay[rank.rank][step]), cause.skewed);
  }

  /**
   * Returns by how much a step outlasts the time in which the host's ranks, taking turns on its
   * cores, can all do their work.
   *
   * @param spread whether the ranks' work stays the same in sum, or else becomes a typical rank's
   */
  private long beyondSharing(RankTrace rank, int step, boolean spread) {
    if (rank.ranksOnHost <= rank.coresOnHost) {
      return Long.MAX_VALUE;
    }
    Cores cores = cores(rank, step);
    long work = spread ? cores.cpu.mean : cores.cpu.typical();
    return total(rank.rank, step)
        - cores.idle.typical()
        - work * rank.ranksOnHost / rank.coresOnHost;
  }

  /** Returns the excess that skew explains in the same step of all ranks. */
  private long skewedNanos(Excess excess, RankTrace rank, int step) {
    return (excess == own ? skewedOwn : skewedConsuming)
        .computeIfAbsent(
            Objects.requireNonNull(slot(rank, step)),
            steps ->
                run.ranks.stream()
                    .filter(
                        each ->
                            excess.lasting[each.rank][steps[each.rank]] > 0
                                && skewedCall(excess, each, steps[each.rank]) != null)
                    .mapToLong(each -> excess.lasting[each.rank][steps[each.rank]])
                    .sum());
  }

  private long total(int rank, int step) {
    return own.values[rank][step] + consuming.values[rank][step];
  }

  private long[][] bySteps() {
    return run.ranks.stream().map(rank -> new long[rank.steps.size()]).toArray(long[][]::new);
  }

  private Collection<List<Excess.Slot>> series() {
    Map<Integer, List<Excess.Slot>> series = new HashMap<>();
    for (int number = 0, section = 0; number < run.calls.size(); number++) {
      while (number >= run.callsEnd[section]) {
        section++;
      }
      Call call = run.calls.get(number);
      for (int point = 0; call.complete && point < call.steps.length; point++) {
        addSlot(
            series,
            call.steps.length * call.operation + point,
            call.steps[point],
            run.sections.get(section).weight);
      }
    }
    addSlot(series, -1, run.lastSteps, 1);
    return series.values();
  }

  private void addSlot(
      Map<Integer, List<Excess.Slot>> series, int key, int[] steps, double weight) {
    if (Arrays.stream(steps).allMatch(step -> step >= 0)) {
      series.computeIfAbsent(key, any -> new ArrayList<>()).add(new Excess.Slot(steps, weight));
      slots.add(steps);
    }
  }

  /** Returns the same step on every rank, or null unless all have it. */
  private int @Nullable [] slot(RankTrace rank, int step) {
    Call call = run.completeCall(rank, step);
    int[] slot =
        rank.point(step) == StepRow.END
            ? run.lastSteps
            : call == null ? null : call.steps[rank.point(step)];
    return slots.contains(slot) ? slot : null;
  }

  private Cores cores(RankTrace rank, int step) {
    return coresBySlot.computeIfAbsent(
        Objects.requireNonNull(slot(rank, step)),
        steps ->
            new Cores(
                steps,
                new Spread(steps.length, r -> cpu[r][steps[r]]),
                new Spread(steps.length, r -> runDelay[r][steps[r]]),
                new Spread(
                    steps.length,
                    r -> total(r, steps[r]) - cpu[r][steps[r]] - runDelay[r][steps[r]])));
  }

  /** More work waits longer for a busy core too, so most of the excess must be that wait. */
  private boolean isStarved(RankTrace rank) {
    double excess = 0;
    double delayed = 0;
    for (int step = 0; step < rank.steps.size(); step++) {
      long nanos = own.lasting[rank.rank][step] + consuming.lasting[rank.rank][step];
      if (nanos > 0) {
        excess += (double) nanos;
        delayed += (double) (runDelay[rank.rank][step] - cores(rank, step).runDelay.typical());
      }
    }
    return delayed > 0.7 * excess;
  }

  /**
   * A step works on what its call sends or streams, and on what the calls just awaited received.
   */
  private @Nullable Call skewedCall(Excess excess, RankTrace rank, int step) {
    long nanos = excess.lasting[rank.rank][step];
    long typical = excess.values[rank.rank][step] - nanos;
    Call call = run.completeCall(rank, step);
    if (call != null) {
      boolean streamed =
          rank.has(call.rows[rank.rank], CallRow.STREAMED) && rank.point(step) != StepRow.OPEN;
      if ((rank.point(step) != StepRow.AWAIT
              && bytesExplain(call, rank, CallRow.SENT, nanos, typical))
          || (streamed && bytesExplain(call, rank, CallRow.RECEIVED, nanos, typical))) {
        return call;
      }
    }
    return skewedInput(rank, step, nanos, typical);
  }

  /** Looks back past even calls, such as a gather of statistics, while no other step was slow. */
  private @Nullable Call skewedInput(RankTrace rank, int step, long nanos, long typical) {
    int skipped = 0;
    for (int before = rank.previous[step]; before >= 0; before = rank.previous[before]) {
      Call earlier = run.completeCall(rank, before);
      if (rank.point(before) == StepRow.AWAIT) {
        if (earlier != null && bytesExplain(earlier, rank, CallRow.RECEIVED, nanos, typical)) {
          return earlier;
        }
      } else if (earlier == null
          || ++skipped > MOST_SKIPPED_STEPS
          || own.lasting[rank.rank][before] + consuming.lasting[rank.rank][before] > nanos / 10
          || !isEven(earlier.loads(run.ranks).received())) {
        return null;
      }
    }
    return null;
  }

  private static boolean isEven(Spread bytes) {
    return bytes.most - bytes.mean <= Math.max(LEAST_SKEW_BYTES, bytes.mean / 10);
  }

  private boolean bytesExplain(
      Call call, RankTrace rank, int column, long nanos, long typicalNanos) {
    Call.Loads loads = call.loads(run.ranks);
    long bytes = rank.calls.get(call.rows[rank.rank], column);
    double typical =
        (double) (column == CallRow.SENT ? loads.sent() : loads.received()).typical(bytes);
    double extra = (double) bytes - typical;
    double proportional = typical == 0 ? Double.MAX_VALUE : (double) typicalNanos * extra / typical;
    return extra >= Math.max(LEAST_SKEW_BYTES, 0.1 * typical)
        && (double) nanos / 2 <= SKEW_SLACK * proportional
        && ((double) nanos / 2 <= extra * MOST_NANOS_A_BYTE || (double) nanos >= proportional / 2);
  }
}
