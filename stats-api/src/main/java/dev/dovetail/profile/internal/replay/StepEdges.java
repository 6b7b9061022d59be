package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.StepRow;
import java.util.BitSet;

/** Adds each thread's steps to the graph, with what made them longer than their peers'. */
final class StepEdges {
  /** A rank's waits that the graph explains, and those that it cannot. */
  record Waits(long traced, long untraced) {}

  /** Smaller parts would only fill memory. */
  private static final long LEAST_PART_NANOS = 20_000;

  private final Alignment run;
  private final Graph graph;
  private final TransferEdges transfers;
  private final StepCauses causes;
  private final StepTimes times = new StepTimes();

  StepEdges(Alignment run, Graph graph, StepCauses causes, TransferEdges transfers) {
    this.run = run;
    this.graph = graph;
    this.causes = causes;
    this.transfers = transfers;
  }

  Waits add(Section section, RankTrace rank) {
    long traced = 0;
    long untraced = 0;
    int first = section.firstStep[rank.rank];
    BitSet followed = new BitSet();
    for (int step = first; step < section.stepsEnd[rank.rank]; step++) {
      addStep(section, rank, step);
      traced += times.waited + times.skipped;
      untraced += times.untraced;
      addWait(rank, step);
      int previous = rank.previous[step];
      if (previous >= 0) {
        followed.set(previous - first);
        if (run.concurrent && rank.thread(previous) != rank.thread(step)) {
          joinEndedThreads(rank, step, first, followed);
        }
      }
    }
    for (int at = followed.nextClearBit(0);
        first + at < section.stepsEnd[rank.rank];
        at = followed.nextClearBit(at + 1)) {
      graph.addEdge(rank.firstStepNode + first + at, section.endNode(), 0, Use.OWN_CODE);
    }
    return new Waits(traced, untraced);
  }

  private void addStep(Section section, RankTrace rank, int step) {
    times.load(run, section, rank, step);
    int previous = rank.previous[step];
    Call call = run.completeCall(rank, step);
    Call before = run.completeCall(rank, previous);
    int operation = call != null ? call.operation : before != null ? before.operation : -1;
    int from = previous < 0 ? section.startNode(rank.rank) : rank.firstStepNode + previous;
    Call polled = StepTimes.silentlyAwaited(run, rank, step);
    graph.addEdge(
        polled == null ? from : rank.firstCallNode + polled.rows[rank.rank],
        rank.firstStepNode + step,
        times.end - times.start - times.waited - times.skipped,
        Use.OWN_CODE);
    if (times.paused > 0) {
      // A thread that was asleep anyway has lost less than the pause.
      long asleep = StepTimes.within(causes.own.typical[rank.rank][step] - times.own, times.paused);
      transfers.addPauses(rank, times.busyFrom, times.busyUntil, times.paused - asleep, operation);
    }
    if (times.blocked > 0) {
      RankTrace receiver = run.ranks.get(rank.steps.getInt(step, StepRow.BLOCKED_BY));
      long left =
          call == null
              ? times.blocked
              : transfers.explain(call, rank, receiver, times.start, times.end, times.blocked, 0);
      addShared(Reason.TRANSFER, left);
    }
    graph.addPart(Culprit.of(Reason.SPILL, rank.rank), times.stalled, operation);
    addShared(Reason.UNTRACED, times.untraced);
    long ownLeft = times.own - addExcess(causes.own, rank, step, operation);
    long consumingLeft =
        times.consuming
            - addExcess(
                causes.consuming,
                rank,
                step,
                before == null || rank.point(previous) != StepRow.AWAIT
                    ? operation
                    : before.operation);
    addShared(Reason.CONSUMER, consumingLeft);
    long runDelay = Math.min(ownLeft, times.runDelay - (rank.starved ? times.own - ownLeft : 0));
    long imbalance = Math.min(ownLeft, causes.imbalance(rank, step));
    if (imbalance > LEAST_PART_NANOS) {
      graph.addPart(Culprit.of(Reason.IMBALANCE, -1), imbalance, operation);
    }
    StepCauses.Part crowding =
        ownLeft + consumingLeft == times.own + times.consuming ? causes.crowding(rank, step) : null;
    if (crowding != null) {
      runDelay -=
          add(crowding, Math.min(crowding.nanos(), ownLeft) - Math.max(0, imbalance), operation);
    }
    addShared(Reason.CPU_STARVED, runDelay);
  }

  /** Returns the time that it has attributed. */
  private long addExcess(Excess excess, RankTrace rank, int step, int operation) {
    if (excess.lasting[rank.rank][step] == 0) {
      return 0;
    }
    StepCauses.Part part = causes.explain(excess, rank, step);
    return add(part, part.nanos(), operation);
  }

  private long add(StepCauses.Part part, long nanos, int operation) {
    Call skewed = part.skewed();
    graph.addPart(part.culprit(), nanos, skewed == null ? operation : skewed.operation);
    return Math.max(0, nanos);
  }

  /** Adds a part that only the account of the time needs. */
  private void addShared(Reason reason, long nanos) {
    if (nanos > LEAST_PART_NANOS) {
      graph.addPart(Culprit.of(reason, -1), nanos, -1);
    }
  }

  private void addWait(RankTrace rank, int step) {
    Call call = rank.point(step) == StepRow.AWAIT ? run.completeCall(rank, step) : null;
    if (call != null) {
      int row = call.rows[rank.rank];
      long endedAt = rank.endedAt(row);
      long nanos =
          times.waited > 0 ? StepTimes.within(times.end - endedAt, times.end - times.start) : 0;
      graph.addEdge(rank.firstCallNode + row, rank.firstStepNode + step, nanos, Use.TRANSFER);
      long left = transfers.explain(call, rank, rank, endedAt, times.end, nanos, 0);
      addShared(Reason.CPU_STARVED, Math.min(left, rank.steps.get(step, StepRow.WAIT_RUN_DELAY)));
    }
  }

  /** A thread that has waited for another's end has waited for all that ended before it. */
  private void joinEndedThreads(RankTrace rank, int step, int first, BitSet followed) {
    if (rank.point(step) == StepRow.FINISH || rank.point(step) == StepRow.AWAIT) {
      return;
    }
    for (int at = followed.nextClearBit(0);
        first + at < rank.previous[step];
        at = followed.nextClearBit(at + 1)) {
      if (rank.lastOfThread.get(first + at)) {
        followed.set(at);
        graph.addEdge(rank.firstStepNode + first + at, rank.firstStepNode + step, 0, Use.OWN_CODE);
      }
    }
  }
}
