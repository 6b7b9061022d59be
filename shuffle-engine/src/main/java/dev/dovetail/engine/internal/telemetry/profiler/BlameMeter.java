package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.profile.internal.verdict.Cause;
import dev.dovetail.profile.internal.verdict.FindingData;
import dev.dovetail.profile.internal.verdict.TotalsVerdict;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The verdict as a counter. Every few seconds a rank judges what it alone has seen, and counts only
 * what it is the best observer of, so that sums over ranks count nothing twice. Not thread-safe.
 */
final class BlameMeter {
  static final long PERIOD_NANOS = 5_000_000_000L;

  private final Statistics statistics;
  private final int rank;
  private final int ranks;
  private final OperationAggregate recent;
  private long periodStart;

  BlameMeter(Statistics statistics, int rank, int ranks, long now) {
    this.statistics = statistics;
    this.rank = rank;
    this.ranks = ranks;
    this.recent = new OperationAggregate("", "", "", ranks);
    this.periodStart = now;
  }

  void add(CallTotals call) {
    recent.add(call);
  }

  /** Starts a new period if this one is over; returns its totals if they are worth judging. */
  @Nullable OperationAggregate take(long now, boolean evenIfEarly) {
    if (!evenIfEarly && now - periodStart < PERIOD_NANOS) {
      return null;
    }
    OperationAggregate taken =
        suspiciousNanos(recent.totals()) >= TotalsVerdict.LEAST_NANOS ? recent.copy(ranks) : null;
    recent.totals().clear();
    periodStart = now;
    return taken;
  }

  /** Any thread may call it. */
  void judge(OperationAggregate period) {
    var window = new WindowData(0, period.totals().get(Own.ELAPSED), List.of(period));
    TotalsVerdict.findings(ranks, Map.of(rank, window)).forEach(this::count);
  }

  private long suspiciousNanos(CallTotals totals) {
    long nanos = totals.get(Peer.LATE, rank);
    for (int peer = 0; peer < ranks; peer++) {
      nanos += totals.get(Peer.DRAIN, peer) + totals.get(Peer.CREDIT, peer);
      nanos += totals.get(Peer.SOCKET, peer);
    }
    return nanos;
  }

  private void count(FindingData finding) {
    double share;
    if (finding.kind() == Cause.SLOW_LINK) {
      share = finding.peer() == rank ? 1 : 0;
    } else if (finding.rank() == rank) {
      share = 1;
    } else {
      // Only senders see that a receiver grants no memory, and each of them sees it.
      share = finding.kind() == Cause.BACKPRESSURE ? 1.0 / (ranks - 1) : 0;
    }
    if (share > 0) {
      Labels labels =
          Labels.of("cause", finding.kind().label(), "peer", Integer.toString(finding.rank()));
      statistics
          .counter(Catalogue.VERDICT_BLAME, labels)
          .add((long) (finding.seconds() * share * 1e9));
    }
  }
}
