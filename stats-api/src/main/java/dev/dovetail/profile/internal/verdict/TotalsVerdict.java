package dev.dovetail.profile.internal.verdict;

import static dev.dovetail.profile.internal.trace.RankTotals.zeroIfUnknown;

import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.RankTotals;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Says from sums who caused a window's waiting, where there is nothing to replay: in reports of
 * format 1, in earlier windows, and when ranks are missing. Sums have lost the order of events, so
 * it finds only strong single causes and predicts nothing.
 *
 * <p>A rank holds the others up by being late or by being slow to take and give data. What its own
 * measurements explain (pauses, its share of the bytes, its consumer, its disk) gets that name.
 * What is left counts only as far as it exceeds the same figure of a typical rank, because in a
 * healthy run the ranks take turns at being last.
 */
public final class TotalsVerdict {
  /** No finding costs less than this. */
  public static final double LEAST_NANOS = 100e6;

  /** The least share of the elapsed time for a cause that the rank itself measured. */
  private static final double MEASURED_SHARE = 0.10;

  /** The same for a cause that is inferred from waiting alone, which noise can mimic. */
  static final double INFERRED_SHARE = 0.20;

  /** The same for a rank that is late in nearly every one of many operations. */
  private static final double STEADY_SHARE = 0.05;

  private final RankTotals totals;
  private final SkewAnalysis skew;
  private final double elapsed;
  private final long calls;
  private final double[] starvation;
  private final List<Attribution> attributions = new ArrayList<>();

  private TotalsVerdict(int ranks, Map<Integer, WindowData> windows) {
    this.totals = new RankTotals(ranks, windows, aggregate -> true);
    this.skew = new SkewAnalysis(totals, windows);
    this.elapsed = windows.values().stream().mapToLong(WindowData::spanNanos).max().orElse(0);
    this.calls = totals.most(Own.CALLS);
    this.starvation = new double[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      int receiver = rank;
      starvation[rank] = totals.typical(rank, from -> totals.seen(Peer.CREDIT, from, receiver));
    }
  }

  /** Returns the findings, costliest first, given the same window of each rank that is present. */
  public static List<FindingData> findings(int ranks, Map<Integer, WindowData> windows) {
    return new TotalsVerdict(ranks, windows).analyze();
  }

  private List<FindingData> analyze() {
    double lateness = 0;
    for (int rank = 0; rank < totals.ranks(); rank++) {
      analyzeRank(rank);
      lateness += ownLateness(rank);
    }
    new SlowLinks(totals, elapsed)
        .attributions(List.copyOf(attributions))
        .forEach(attributions::add);
    dropOverlappingPauses();
    double waiting =
        Math.max(lateness, attributions.stream().mapToDouble(Attribution::nanos).sum());
    return attributions.stream()
        .sorted(Comparator.comparingDouble(Attribution::nanos).reversed())
        .map(attribution -> attribution.toFinding(waiting))
        .toList();
  }

  /**
   * Pauses that together outlast the window overlapped, as in one JVM, so only the worst counts.
   */
  private void dropOverlappingPauses() {
    List<Attribution> pauses =
        attributions.stream()
            .filter(attribution -> attribution.kind() == Cause.GC)
            .sorted(Comparator.comparingDouble(Attribution::nanos).reversed())
            .toList();
    if (pauses.size() > 1 && pauses.stream().mapToDouble(Attribution::nanos).sum() > elapsed) {
      attributions.removeAll(pauses.subList(1, pauses.size()));
    }
  }

  private void analyzeRank(int rank) {
    double behind = totals.about(Peer.LATE, rank);
    double transfers = transfers(rank);
    double gc = Math.min(zeroIfUnknown(totals.own(Own.GC, rank)), behind + transfers);
    double gcExcess = Math.min(gc, totals.excess(Own.GC, rank));
    double consuming = totals.excess(Own.CONSUME, rank);
    double disk = zeroIfUnknown(totals.own(Own.SPILL, rank));
    double stalled = disk > 0 ? totals.excess(Own.STALL, rank) : 0;

    double late = Math.max(0, netLateness(rank) - gcExcess);
    double lateBySkew = mostOrPart(late, skew.explainedLateness(rank, typicalCode(rank, late)));
    late -= lateBySkew;
    double lateByConsumer = mostOrPart(late, consuming >= stalled ? consuming : 0);
    late -= lateByConsumer;
    double lateBySpill = mostOrPart(late, stalled);
    late -= lateBySpill;

    double starved = Math.max(0, netStarvation(rank) - gcExcess - skew.transferNanos(rank));
    // Waiting for memory takes many times as long as the writes that free it.
    boolean starvedByDisk = disk >= starved / 10 && consuming < Math.max(disk, starved / 2);
    // Disk work that went on while the rank was late for another reason has cost nobody anything.
    double diskInTheWay = transfers + Math.min(behind, zeroIfUnknown(totals.own(Own.STALL, rank)));

    // A rank is late and starves its senders at the same time, so the two are not added.
    double spill = Math.max(lateBySpill, Math.min(disk, diskInTheWay));
    FindingExplainer explainer = new FindingExplainer(totals, rank);
    double lateShare = steadilyLate(rank) ? STEADY_SHARE : INFERRED_SHARE;
    attribute(Cause.GC, gc, MEASURED_SHARE, explainer);
    attribute(Cause.SPILL, Math.max(spill, starvedByDisk ? starved : 0), MEASURED_SHARE, explainer);
    attribute(Cause.SKEW, lateBySkew + skew.transferNanos(rank), MEASURED_SHARE, explainer);
    double refusing = starvedByDisk ? 0 : starved;
    attribute(
        Cause.BACKPRESSURE,
        Math.max(lateByConsumer, refusing),
        lateByConsumer > refusing ? lateShare : INFERRED_SHARE,
        explainer);
    attribute(Cause.STRAGGLER, late, lateShare, explainer);
  }

  private void attribute(Cause kind, double nanos, double leastShare, FindingExplainer explainer) {
    if (nanos >= Math.max(LEAST_NANOS, leastShare * elapsed)) {
      attributions.add(explainer.attribute(kind, Math.min(nanos, elapsed)));
    }
  }

  /** Gives a cause all of a wait if it explains most, and none if it explains under a tenth. */
  private static double mostOrPart(double wait, double explained) {
    return explained >= wait / 2 ? wait : explained < wait / 10 ? 0 : explained;
  }

  /** Returns how long a typical peer's data to or from the rank was held up. */
  private double transfers(int rank) {
    return Math.max(
        zeroIfUnknown(totals.typical(rank, peer -> totals.transfer(peer, rank))),
        zeroIfUnknown(totals.typical(rank, peer -> totals.transfer(rank, peer))));
  }

  private double ownLateness(int rank) {
    return totals.has(rank) ? totals.own(Own.CODE_LATE, rank) : totals.about(Peer.LATE, rank);
  }

  private double netLateness(int rank) {
    double net = ownLateness(rank) - zeroIfUnknown(totals.typical(rank, this::ownLateness));
    // A rank whose code took no longer than the others' was late because it had been kept waiting.
    double longer = totals.own(Own.CODE, rank) - totals.typical(rank, this::code);
    return Double.isNaN(longer) ? net : Math.min(net, longer);
  }

  private double code(int rank) {
    return totals.own(Own.CODE, rank);
  }

  private double typicalCode(int rank, double late) {
    double others = totals.typical(rank, this::code);
    return Double.isNaN(others) ? Math.max(0, zeroIfUnknown(code(rank)) - late) : others;
  }

  private double netStarvation(int rank) {
    return zeroIfUnknown(starvation[rank] - totals.typical(rank, peer -> starvation[peer]));
  }

  private boolean steadilyLate(int rank) {
    return calls >= 20 && totals.about(Peer.LATE_CALLS, rank) >= 0.9 * calls;
  }
}
