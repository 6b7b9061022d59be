package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import java.util.Collections;
import java.util.Comparator;

/** Adds each call's way from the ranks' finishes to its end, with what held the data up. */
final class TransferEdges {
  /** A link is slow in a call if it takes this many times the usual, and this much longer. */
  private static final double SLOW_RATIO = 4;

  private static final long SLOW_NANOS = 2_000_000;

  /**
   * Two ranks have only the other direction to compare with, so their link must be under 50 MB/s.
   */
  private static final long SLOW_PAIR_NANOS_A_BYTE = 20;

  /** A small message takes a link's latency, whatever its exact size. */
  private static final long SMALL_BYTES = 16 << 10;

  private static final double LEAST_OVER_MEAN = 1.25;
  private static final double MOST_NANOS_A_BYTE = 100;

  /** A call that ends this long after its last input was kept open by its own rank. */
  private static final long SENDING_NANOS = 200_000;

  private final Alignment run;
  private final Graph graph;
  private final StepCauses causes;
  private final SlowLinkFilter links;

  TransferEdges(Alignment run, Graph graph, StepCauses causes, SlowLinkFilter links) {
    this.run = run;
    this.graph = graph;
    this.causes = causes;
    this.links = links;
  }

  /** Adds a complete call. */
  void add(Call call) {
    if (run.ranks.get(0).has(call.rows[0], CallRow.RELAYED)) {
      addRelayed(call);
      return;
    }
    int everyone = -1;
    for (RankTrace rank : run.ranks) {
      int row = call.rows[rank.rank];
      int join;
      if (rank.calls.get(row, CallRow.INPUTS) >= 0) {
        join = joinInputs(call, rank, row);
      } else {
        everyone = everyone < 0 ? joinAll(call) : everyone;
        join = everyone;
      }
      addEnd(call, rank, row, join);
    }
  }

  /** From the last rank's arrival on, a pause of any rank may hold the call up. */
  private void addRelayed(Call call) {
    int join = joinAll(call);
    long start =
        run.ranks.stream()
            .mapToLong(rank -> rank.at(call.steps[StepRow.FINISH][rank.rank]))
            .max()
            .orElseThrow();
    long end =
        run.ranks.stream()
            .mapToLong(rank -> rank.endedAt(call.rows[rank.rank]))
            .max()
            .orElseThrow();
    RankTrace paused =
        Collections.max(
            run.ranks, Comparator.comparingLong(rank -> rank.pauses.overlap(start, end)));
    for (RankTrace rank : run.ranks) {
      int row = call.rows[rank.rank];
      long nanos = Math.max(0, rank.endedAt(row) - start);
      graph.addEdge(join, rank.firstCallNode + row, nanos, Use.TRANSFER);
      addPauses(paused, start, start + nanos, nanos, call.operation);
    }
  }

  private int joinAll(Call call) {
    int join = graph.addNodes(1);
    run.ranks.forEach(rank -> graph.addEdge(finishNode(call, rank.rank), join, 0, Use.TRANSFER));
    return join;
  }

  private int joinInputs(Call call, RankTrace rank, int row) {
    int join = graph.addNodes(1);
    graph.addEdge(finishNode(call, rank.rank), join, 0, Use.TRANSFER);
    for (int input = rank.firstInput[row]; input < rank.firstInput[row + 1]; input++) {
      int peer = rank.trace.inputs().getInt(input, 0);
      if (peer >= 0) {
        graph.addEdge(finishNode(call, peer), join, 0, Use.TRANSFER);
      } else if (call.steps[StepRow.OPEN][~peer] >= 0) {
        graph.addEdge(
            run.ranks.get(~peer).firstStepNode + call.steps[StepRow.OPEN][~peer],
            join,
            0,
            Use.TRANSFER);
      }
    }
    return join;
  }

  private void addEnd(Call call, RankTrace rank, int row, int join) {
    Rows calls = rank.calls;
    int end = rank.firstCallNode + row;
    long endedAt = rank.endedAt(row);
    long finishedAt = rank.at(call.steps[StepRow.FINISH][rank.rank]);
    int last = calls.getInt(row, CallRow.LAST_PEER);
    long lastAt = last < 0 ? finishedAt : rank.common(calls.get(row, CallRow.LAST_AT));
    long inputAt = Math.max(finishedAt, lastAt);
    long tail = 0;
    long joinedAt = finishedAt;
    for (int input = rank.firstInput[row]; input < rank.firstInput[row + 1]; input++) {
      int peer = ~rank.trace.inputs().getInt(input, 0);
      if (peer >= 0 && call.steps[StepRow.OPEN][peer] >= 0) {
        joinedAt = Math.max(joinedAt, run.ranks.get(peer).at(call.steps[StepRow.OPEN][peer]));
      }
    }
    if (joinedAt > inputAt) {
      addTransfer(call, join, rank, rank, end, endedAt, endedAt - joinedAt, 0);
    } else {
      long usual = Math.min(usualTransit(call), calls.get(row, CallRow.LAST_TRANSIT));
      addTransfer(call, join, rank, rank, end, endedAt, finishedAt > lastAt - usual ? 0 : usual, 0);
      long sending = endedAt - inputAt + calls.get(row, CallRow.HELD);
      if (finishedAt >= lastAt
          || (endedAt - inputAt > SENDING_NANOS && 2 * sending > endedAt - finishedAt)) {
        int receiver = calls.getInt(row, CallRow.SLOW_RECEIVER);
        RankTrace to = receiver < 0 ? rank : run.ranks.get(receiver);
        addTransfer(
            call, finishNode(call, rank.rank), rank, to, end, endedAt, endedAt - finishedAt, 0);
      } else {
        tail = endedAt - lastAt;
      }
    }
    int slow = calls.getInt(row, CallRow.SLOW_PEER);
    long slowBytes = calls.get(row, CallRow.SLOW_BYTES);
    if (last >= 0) {
      long transit = calls.get(row, CallRow.LAST_TRANSIT);
      graph.addEdge(finishNode(call, last), end, transit + tail, Use.TRANSFER);
      explain(
          call,
          run.ranks.get(last),
          rank,
          lastAt - transit,
          lastAt,
          transit,
          slow == last ? slowBytes : 0);
      if (tail > SENDING_NANOS) {
        explain(call, rank, rank, lastAt, endedAt, tail, 0);
      }
    }
    if (slow >= 0 && slow != last) {
      addTransfer(
          call,
          finishNode(call, slow),
          run.ranks.get(slow),
          rank,
          end,
          rank.common(calls.get(row, CallRow.SLOW_AT)),
          calls.get(row, CallRow.SLOW_TRANSIT),
          slowBytes);
    }
  }

  private void addTransfer(
      Call call,
      int startNode,
      RankTrace from,
      RankTrace to,
      int endNode,
      long at,
      long nanos,
      long bytes) {
    graph.addEdge(startNode, endNode, nanos, Use.TRANSFER);
    explain(call, from, to, at - nanos, at, nanos, bytes);
  }

  /**
   * Attributes parts of the latest edge, in which data went from one rank to another.
   *
   * @param bytes on that link, or 0 if unknown
   * @return the time that nothing explains
   */
  long explain(
      Call call, RankTrace from, RankTrace to, long start, long end, long nanos, long bytes) {
    if (nanos <= 0) {
      return 0;
    }
    long left = nanos - addPauses(to, start, end, nanos, call.operation);
    if (from.firstInProcess != to.firstInProcess) {
      left -= addPauses(from, start, end, left, call.operation);
    }
    int row = call.rows[to.rank];
    if (to.has(row, CallRow.STREAMED)) {
      // Senders wait for a streaming consumer, and so for whatever keeps its thread busy.
      for (int point = StepRow.FINISH; point <= StepRow.AWAIT; point++) {
        left -= addLasting(causes.consuming, to, call, point, left);
        left -= addLasting(causes.own, to, call, point, left);
      }
    }
    long usual = usualTransit(call);
    long spill = to.calls.get(row, CallRow.SPILL);
    // Waiting for memory takes many times as long as the writes that free it.
    left -=
        add(
            Reason.SPILL,
            to,
            call,
            Math.max(Math.min(left, spill), spill > (left - usual) / 10 ? left - usual : 0));
    if (to.starved || from.starved) {
      // Its progress thread lacks a core too, though for no longer than its program did.
      for (int point = StepRow.OPEN; point <= StepRow.FINISH; point++) {
        left -= addLasting(causes.own, to.starved ? to : from, call, point, left - usual);
      }
    }
    if (from != to && left > SLOW_NANOS && !from.sharesMemoryWith(to.rank)) {
      left -= addSlowLink(call, from, to, left, usual, bytes);
    }
    return left - addSkew(call, left);
  }

  /** Attributes up to so much of the latest edge to a rank's pauses; returns how much. */
  long addPauses(RankTrace rank, long start, long end, long most, int operation) {
    long added = 0;
    for (int kind = 0; !rank.pauses.isEmpty() && kind < Pauses.REASONS.size(); kind++) {
      long nanos = StepTimes.within(rank.pauses.overlap(kind, start, end), most - added);
      graph.addPart(Culprit.of(Pauses.REASONS.get(kind), rank.firstInProcess), nanos, operation);
      added += nanos;
    }
    return added;
  }

  private long addLasting(Excess excess, RankTrace rank, Call call, int point, long most) {
    int step = call.steps[point][rank.rank];
    if (step < 0 || excess.lasting[rank.rank][step] == 0) {
      return 0;
    }
    StepCauses.Part part = causes.explain(excess, rank, step);
    return add(part.culprit().reason(), rank, call, Math.min(most, part.nanos()));
  }

  private long addSlowLink(
      Call call, RankTrace from, RankTrace to, long nanos, long usual, long bytes) {
    Call.Loads loads = call.loads(run.ranks);
    long known =
        Math.max(
            bytes,
            Math.max(
                    from.calls.get(call.rows[from.rank], CallRow.SENT),
                    to.calls.get(call.rows[to.rank], CallRow.RECEIVED))
                / run.ranks.size());
    double size =
        (double) Math.max(SMALL_BYTES, known)
            / (double) Math.max(SMALL_BYTES, loads.received().typical() / run.ranks.size());
    long expected = (long) ((double) usual * Math.max(1, size));
    if (size > SLOW_RATIO
        || (run.ranks.size() == 2 && nanos < SLOW_PAIR_NANOS_A_BYTE * known)
        || (double) nanos < SLOW_RATIO * (double) expected
        || nanos - expected < SLOW_NANOS) {
      return 0;
    }
    graph.addPart(links.count(from.rank, to.rank, call), nanos - expected, call.operation);
    return nanos - expected;
  }

  /**
   * A call lasts as long as its fullest rank needs, or as all need on the cores that they share.
   */
  private long addSkew(Call call, long nanos) {
    Call.Loads loads = call.loads(run.ranks);
    Spread load = loads.sent().most > loads.received().most ? loads.sent() : loads.received();
    if (nanos <= 0
        || (double) load.most < LEAST_OVER_MEAN * (double) load.mean
        || load.most - load.mean < SMALL_BYTES) {
      return 0;
    }
    RankTrace hot = run.ranks.get(load.largestRank);
    double even = (double) load.mean * Math.max(1, (double) hot.ranksOnHost / hot.coresOnHost);
    double saved = (double) nanos * (1 - even / (double) load.most);
    return add(
        Reason.SKEW,
        hot,
        call,
        (long) Math.min(saved, (double) (load.most - load.mean) * MOST_NANOS_A_BYTE));
  }

  private long add(Reason reason, RankTrace rank, Call call, long nanos) {
    if (nanos > 0) {
      graph.addPart(Culprit.of(reason, rank.rank), nanos, call.operation);
    }
    return Math.max(0, nanos);
  }

  private long usualTransit(Call call) {
    if (call.usualTransit < 0) {
      call.usualTransit = Math.max(0, call.column(run.ranks, CallRow.USUAL_TRANSIT).typical());
    }
    return call.usualTransit;
  }

  private int finishNode(Call call, int rank) {
    return run.ranks.get(rank).firstStepNode + call.steps[StepRow.FINISH][rank];
  }
}
