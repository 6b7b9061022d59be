package dev.dovetail.profile.internal.verdict;

import static dev.dovetail.profile.internal.trace.RankTotals.zeroIfUnknown;

import dev.dovetail.profile.internal.trace.RankTotals;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** How much waiting each rank's share of the bytes explains. */
final class SkewAnalysis {
  private static final double LEAST_OVER_MEAN = 1.25;

  /** Work may grow this much faster than the bytes do, as caches overflow. */
  private static final double SLACK = 1.5;

  // A few bytes explain no long wait, however uneven they are.
  private static final double MOST_TRANSFER_NANOS_A_BYTE = 100;
  private static final double MOST_WORK_NANOS_A_BYTE = 2_000;

  private record Key(String name, String kind) {}

  private record Flow(double bytes, double nanos) {}

  private final RankTotals whole;
  private final double[] sent;
  private final double[] received;
  private final double[] transferNanos;

  SkewAnalysis(RankTotals whole, Map<Integer, WindowData> windows) {
    this.whole = whole;
    this.sent = loads(whole, true);
    this.received = loads(whole, false);
    this.transferNanos = new double[whole.ranks()];
    Set<Key> keys = new LinkedHashSet<>();
    windows
        .values()
        .forEach(w -> w.aggregates().forEach(each -> keys.add(new Key(each.name(), each.kind()))));
    // One operation at a time, since two with opposite skews would cancel out in the sum.
    for (Key key : keys) {
      if (key.kind().equals("shuffle") || key.kind().equals("sparse")) {
        addTransfers(
            new RankTotals(
                whole.ranks(), windows, each -> key.equals(new Key(each.name(), each.kind()))));
      }
    }
  }

  /** Returns the time on the network that an even spread of the bytes would have saved. */
  double transferNanos(int rank) {
    return transferNanos[rank];
  }

  /** Returns how late the rank would be if its code took time in proportion to its bytes. */
  double explainedLateness(int rank, double typicalCodeNanos) {
    double most = 0;
    for (double[] loads : List.of(sent, received)) {
      double typical = zeroIfUnknown(whole.typical(rank, peer -> loads[peer]));
      double extra = loads[rank] - typical;
      if (extra > 0.1 * typical) {
        double proportional = SLACK * typicalCodeNanos * extra / Math.max(1, typical);
        most = Math.max(most, Math.min(proportional, extra * MOST_WORK_NANOS_A_BYTE));
      }
    }
    return most;
  }

  private void addTransfers(RankTotals operation) {
    double[] out = loads(operation, true);
    double[] in = loads(operation, false);
    double mean = IntStream.range(0, out.length).mapToDouble(r -> out[r] + in[r]).sum();
    mean /= 2.0 * out.length;
    for (int rank = 0; rank < out.length; rank++) {
      double load = Math.max(out[rank], in[rank]);
      if (load > LEAST_OVER_MEAN * mean) {
        double saved = heldUp(operation, rank, out[rank] > in[rank]) * (1 - mean / load);
        transferNanos[rank] += Math.min(saved, (load - mean) * MOST_TRANSFER_NANOS_A_BYTE);
      }
    }
  }

  /** Returns the wait on the link that carried the rank's median byte. */
  private static double heldUp(RankTotals operation, int rank, boolean sending) {
    List<Flow> flows = new ArrayList<>();
    double half = 0;
    for (int peer = 0; peer < operation.ranks(); peer++) {
      int from = sending ? rank : peer;
      int to = sending ? peer : rank;
      if (peer != rank && operation.bytes(from, to) > 0) {
        flows.add(new Flow(operation.bytes(from, to), operation.transfer(from, to)));
        half += operation.bytes(from, to) / 2;
      }
    }
    flows.sort(Comparator.comparingDouble(Flow::nanos));
    for (Flow flow : flows) {
      half -= flow.bytes();
      if (half <= 0) {
        return flow.nanos();
      }
    }
    return 0;
  }

  private static double[] loads(RankTotals totals, boolean sending) {
    return IntStream.range(0, totals.ranks()).mapToDouble(r -> totals.load(r, sending)).toArray();
  }
}
