package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The replay of one run, with all times in nanoseconds. Any thread may call it. */
public final class Replay {
  /** A rank that waited this much longer than most, because it had less to do. */
  public record IdleRank(int rank, double nanos) {}

  /** A replay that is further off than this predicts nothing. */
  private static final double MOST_ERROR = 0.05;

  private static final double LEAST_IMBALANCE_SHARE = 0.1;
  private static final double LEAST_IDLE_SHARE = 0.15;
  private static final double LEAST_ERROR_NANOS = 1e6;
  private static final double MOST_UNTRACED_SHARE = 0.1;

  private final Alignment run;
  private final Graph graph;
  private final double tracedNanos;
  private final double nanos;
  private final List<Prediction> plan;
  private final double imbalanceNanos;
  private final CriticalPath path;

  /** By rank: its waits for calls. */
  private final double[] waitedNanos;

  /**
   * With {@code fromStart} the work begins with the trace, as a query's does, and otherwise with
   * the first call.
   */
  private Replay(List<RankTrace> ranks, boolean fromStart) throws NoReplayException {
    long began =
        ranks.stream()
            .mapToLong(
                rank ->
                    fromStart
                        ? rank.common(rank.trace.stretches().get(0, StretchRow.START))
                        : rank.at(0))
            .min()
            .orElseThrow();
    long ended =
        ranks.stream().mapToLong(rank -> rank.common(rank.trace.lastAt())).max().orElseThrow();
    tracedNanos = (double) Math.max(1, ended - began);
    run = new Alignment(ranks, Section.of(ranks, began, ended));
    graph =
        new Graph(ranks.stream().mapToInt(rank -> rank.steps.size() + 5 * rank.calls.size()).sum());
    waitedNanos = new double[ranks.size()];
    String untraced = describeUntraced();
    run.skipsUntraced = untraced != null;
    addEdges();
    if (!graph.sort()) {
      throw new NoReplayException("the ranks' calls do not match");
    }
    nanos = length(graph.replay(List.of(), Graph.ALL));
    if (!(Math.abs(nanos - tracedNanos) <= Math.max(LEAST_ERROR_NANOS, MOST_ERROR * tracedNanos))) {
      throw new NoReplayException(
          untraced != null
              ? untraced
              : "the replay is "
                  + Math.round(100 * Math.abs(nanos / tracedNanos - 1))
                  + "% off the measured time");
    }
    plan = RepairPlan.of(graph, run.sections, Graph.ALL, this::length, this::operationName);
    imbalanceNanos = imbalance();
    path = new CriticalPath(graph, run.sections, this::rankOf);
  }

  /** Replays the last window of a run in which every rank has a trace. */
  public static Replay of(RunData run) throws NoReplayException {
    for (RankData report : run.ranks()) {
      if (report.trace() == null) {
        throw new NoReplayException("rank " + report.rank() + " has no trace");
      }
    }
    List<RankTrace> ranks = new ArrayList<>();
    Map<Long, List<RankTrace>> byHost = new HashMap<>();
    Map<Long, Integer> firstInProcess = new HashMap<>();
    for (RankData report : run.ranks()) {
      CallTrace trace = Objects.requireNonNull(report.trace());
      int number = ranks.size();
      if (trace.steps().size() == 0) {
        throw new NoReplayException("rank " + number + " has made no call in the window");
      }
      if (trace.overflowed()) {
        throw new NoReplayException(
            "rank " + number + " had too many calls open at once to trace them");
      }
      RankTrace rank = new RankTrace(number, report, trace, run.commonTime(report, 0));
      rank.firstInProcess = firstInProcess.computeIfAbsent(trace.process(), any -> number);
      byHost.computeIfAbsent(trace.host(), any -> new ArrayList<>()).add(rank);
      ranks.add(rank);
    }
    for (List<RankTrace> host : byHost.values()) {
      int cores = host.stream().mapToInt(rank -> rank.trace.cores()).max().orElseThrow();
      for (RankTrace rank : host) {
        rank.ranksOnHost = host.size();
        rank.coresOnHost = cores;
      }
    }
    return new Replay(ranks, run.isQuery());
  }

  /** Returns the measured time from the first call to the end of the last rank's work. */
  public double tracedNanos() {
    return tracedNanos;
  }

  /** Returns the same time, replayed with nothing changed. */
  public double nanos() {
    return nanos;
  }

  /** Returns the repairs that are worth making, in the order in which to make them. */
  public List<Prediction> plan() {
    return plan;
  }

  /** Returns the repairs within one operation's calls, judged by when those end. */
  public synchronized List<Prediction> plan(String operation) {
    int number = run.operation(operation);
    return number < 0
        ? List.of()
        : RepairPlan.of(
            graph, run.sections, number, new OperationLength(run, number), this::operationName);
  }

  /** Returns what the run would gain if every transfer were shorter by a share. */
  public synchronized double savedByTransfers(double share) {
    return nanos - length(graph.replay(List.of(graph.shareOfTransfers(share)), Graph.ALL));
  }

  /** Returns what it costs that the slowest rank changes, or 0 if one rank causes most of that. */
  public double imbalanceNanos() {
    return imbalanceNanos;
  }

  /** Returns whether that cost is worth a mention. */
  public boolean isImbalanced() {
    return imbalanceNanos >= Math.max(RepairPlan.LEAST_NANOS, LEAST_IMBALANCE_SHARE * nanos);
  }

  /** Returns the rank that waited longest, if that is worth a mention. */
  public Optional<IdleRank> idleRank() {
    Spread waits = new Spread(waitedNanos.length, rank -> (long) waitedNanos[rank]);
    double beyond = Math.min(nanos, (double) (waits.most - waits.typical()));
    return beyond >= Math.max(RepairPlan.LEAST_NANOS, LEAST_IDLE_SHARE * nanos)
        ? Optional.of(new IdleRank(waits.largestRank, beyond))
        : Optional.empty();
  }

  public CriticalPath path() {
    return path;
  }

  private void addEdges() throws NoReplayException {
    for (RankTrace rank : run.ranks) {
      rank.firstStepNode = graph.addNodes(rank.steps.size());
      rank.firstCallNode = graph.addNodes(rank.calls.size());
    }
    StepCauses causes = new StepCauses(run, tracedNanos);
    SlowLinkFilter links = new SlowLinkFilter();
    TransferEdges transfers = new TransferEdges(run, graph, causes, links);
    StepEdges steps = new StepEdges(run, graph, causes, transfers);
    double[] untraced = new double[run.ranks.size()];
    for (int i = 0; i < run.sections.size(); i++) {
      Section section = run.sections.get(i);
      section.firstNode = graph.addNodes(run.ranks.size() + 2);
      graph.setWeight(section.weight);
      long origin = section.earliestStart();
      for (RankTrace rank : run.ranks) {
        graph.addEdge(
            section.firstNode,
            section.startNode(rank.rank),
            section.start[rank.rank] - origin,
            Use.OWN_CODE);
        StepEdges.Waits waits = steps.add(section, rank);
        untraced[rank.rank] += section.weight * (double) waits.untraced();
        waitedNanos[rank.rank] += section.weight * (double) waits.traced();
        if (section.callsEnd[rank.rank] > section.firstCall[rank.rank]) {
          graph.addEdge(
              rank.firstCallNode + section.callsEnd[rank.rank] - 1,
              section.endNode(),
              0,
              Use.TRANSFER);
        }
      }
      run.calls.subList(i == 0 ? 0 : run.callsEnd[i - 1], run.callsEnd[i]).stream()
          .filter(call -> call.complete)
          .forEach(transfers::add);
    }
    links.apply(graph, run.ranks.size());
    String unexplained = describeLongWait(untraced);
    if (unexplained != null) {
      throw new NoReplayException(unexplained);
    }
  }

  /** Returns which rank waited long for messages or gathers, if any did. */
  private @Nullable String describeUntraced() {
    double[] untraced = new double[run.ranks.size()];
    for (Section section : run.sections) {
      for (RankTrace rank : run.ranks) {
        for (int step = section.firstStep[rank.rank]; step < section.stepsEnd[rank.rank]; step++) {
          // A thread's first step holds what came before the window.
          if (step > 0) {
            untraced[rank.rank] += section.weight * (double) rank.steps.get(step, StepRow.UNTRACED);
          }
        }
      }
    }
    return describeLongWait(untraced);
  }

  private @Nullable String describeLongWait(double[] untraced) {
    for (int rank = 0; rank < untraced.length; rank++) {
      if (untraced[rank] > Math.max(LEAST_ERROR_NANOS, MOST_UNTRACED_SHARE * tracedNanos)) {
        return "rank %s spent %s%% of the time waiting for messages, gathers or calls that did not end well"
            .formatted(rank, Math.min(100, Math.round(100 * untraced[rank] / tracedNanos)));
      }
    }
    return null;
  }

  private double length(long[] times) {
    double sum = 0;
    for (Section section : run.sections) {
      sum +=
          section.weight
              * (double)
                  (times[section.endNode()] - (section.latestStart() - section.earliestStart()));
    }
    return sum;
  }

  private double imbalance() {
    List<Delay> uneven =
        graph.delays().stream()
            .filter(
                delay ->
                    delay.culprit.reason() == Reason.IMBALANCE
                        || delay.culprit.reason() == Reason.OWN_CODE)
            .toList();
    List<Delay> named =
        uneven.stream()
            .filter(
                delay -> plan.stream().anyMatch(repair -> repair.culprit().equals(delay.culprit)))
            .toList();
    double saved = nanos - length(graph.replay(uneven, Graph.ALL));
    boolean oneRank = named.stream().anyMatch(delay -> delay.nanos(Graph.ALL) > saved / 2);
    return oneRank ? 0 : saved;
  }

  private String operationName(int number) {
    return number < 0 ? "" : run.operations.get(number);
  }

  private int rankOf(int node) {
    int low = 0;
    for (int high = run.ranks.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      RankTrace rank = run.ranks.get(middle);
      if (node >= rank.firstCallNode + rank.calls.size()) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < run.ranks.size() ? low : -1;
  }
}
