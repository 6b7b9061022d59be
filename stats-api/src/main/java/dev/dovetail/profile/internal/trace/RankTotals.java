package dev.dovetail.profile.internal.trace;

import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;

/**
 * The call totals of each rank that reported. A figure that none of them observed is NaN, and
 * medians skip it. Times are nanoseconds.
 */
public final class RankTotals {
  private final int ranks;
  private final TreeMap<Integer, CallTotals> totalsByRank = new TreeMap<>();

  /** Medians over all observers, which the verdict asks for once for each pair of ranks. */
  private final Map<List<?>, Double> ofMissing = new ConcurrentHashMap<>();

  /** Adds up the aggregates that pass a filter, for each rank that has a window. */
  public RankTotals(
      int ranks, Map<Integer, WindowData> windows, Predicate<OperationAggregate> filter) {
    this.ranks = ranks;
    windows.forEach(
        (rank, window) -> {
          CallTotals sum = new CallTotals(ranks);
          window.aggregates().stream()
              .filter(filter)
              .forEach(aggregate -> sum.add(aggregate.totals()));
          if (sum.get(Own.CALLS) > 0) {
            totalsByRank.put(rank, sum);
          }
        });
  }

  public int ranks() {
    return ranks;
  }

  public boolean has(int rank) {
    return totalsByRank.containsKey(rank);
  }

  public double own(Own field, int rank) {
    CallTotals totals = totalsByRank.get(rank);
    return totals == null ? Double.NaN : totals.get(field);
  }

  /** Returns the largest of a figure over the ranks that are present. */
  public long most(Own field) {
    return totalsByRank.values().stream().mapToLong(totals -> totals.get(field)).max().orElse(0);
  }

  public double seen(Peer field, int observer, int peer) {
    CallTotals totals = totalsByRank.get(observer);
    return totals == null ? Double.NaN : totals.get(field, peer);
  }

  /** Returns a figure that all ranks see alike: the rank's own value, or else its peers'. */
  public double about(Peer field, int rank) {
    return has(rank)
        ? seen(field, rank, rank)
        : ofMissing.computeIfAbsent(
            List.of(field, rank), any -> zeroIfUnknown(typical(rank, w -> seen(field, w, rank))));
  }

  /** Returns the payload from one rank to another, by the sender's count or else the receiver's. */
  public long exactBytes(int from, int to) {
    CallTotals sender = totalsByRank.get(from);
    CallTotals receiver = totalsByRank.get(to);
    if (sender != null) {
      return sender.get(Peer.SENT, to);
    }
    return receiver == null ? 0 : receiver.get(Peer.RECEIVED, from);
  }

  public double bytes(int from, int to) {
    return has(from) || has(to) ? exactBytes(from, to) : Double.NaN;
  }

  /** Returns what a rank sent or received in all, scaled up from the cells that are known. */
  public double load(int rank, boolean sending) {
    double sum = 0;
    int known = 0;
    for (int peer = 0; peer < ranks; peer++) {
      double bytes = sending ? bytes(rank, peer) : bytes(peer, rank);
      if (!Double.isNaN(bytes)) {
        sum += bytes;
        known++;
      }
    }
    return known == 0 ? 0 : sum * ranks / known;
  }

  /** Returns the {@link #load} of a typical other rank, or 0 if there is none. */
  public double typicalLoad(int except, boolean sending) {
    return zeroIfUnknown(typical(except, rank -> load(rank, sending)));
  }

  public boolean mostlySends(int rank) {
    return load(rank, true) > load(rank, false);
  }

  /** Returns how long data from one rank to another was held up, as either end saw it. */
  public double transfer(int from, int to) {
    if (!has(from) && !has(to)) {
      return Double.NaN;
    }
    return Math.max(
        zeroIfUnknown(seen(Peer.DRAIN, to, from)),
        zeroIfUnknown(seen(Peer.CREDIT, from, to) + seen(Peer.SOCKET, from, to)));
  }

  /** Returns the lower median of a figure over all ranks but one, or NaN if none has it. */
  public double typical(int except, IntToDoubleFunction figure) {
    double[] values = new double[ranks];
    int count = 0;
    for (int rank = 0; rank < ranks; rank++) {
      double value = rank == except ? Double.NaN : figure.applyAsDouble(rank);
      if (!Double.isNaN(value)) {
        values[count++] = value;
      }
    }
    Arrays.sort(values, 0, count);
    return count == 0 ? Double.NaN : values[(count - 1) / 2];
  }

  /** Returns by how much a rank's own figure exceeds that of a typical other rank. */
  public double excess(Own field, int rank) {
    double others = zeroIfUnknown(typical(rank, peer -> own(field, peer)));
    return Math.max(0, zeroIfUnknown(own(field, rank)) - others);
  }

  public static double zeroIfUnknown(double value) {
    return Double.isNaN(value) ? 0 : value;
  }
}
