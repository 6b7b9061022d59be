package dev.dovetail.profile.internal.verdict;

import static dev.dovetail.profile.internal.trace.RankTotals.zeroIfUnknown;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.RankTotals;
import java.util.ArrayList;
import java.util.List;

/** Finds links that were much slower than links with about as much to carry. */
final class SlowLinks {
  private static final double LEAST_RATIO = 4;
  private static final double LEAST_NANOS_A_CALL = 2e6;

  /** A rank that is slow to everyone may only be short of CPU, so it takes more to say so. */
  private static final double LEAST_NANOS_A_CALL_FOR_A_RANK = 20e6;

  private final RankTotals totals;
  private final double least;
  private final long calls;

  SlowLinks(RankTotals totals, double elapsed) {
    this.totals = totals;
    this.calls = totals.most(Own.CALLS);
    this.least =
        Math.max(
            Math.max(TotalsVerdict.LEAST_NANOS, TotalsVerdict.INFERRED_SHARE * elapsed),
            calls * LEAST_NANOS_A_CALL);
  }

  /** Returns the slow links, leaving out waiting that other attributions already explain. */
  List<Attribution> attributions(List<Attribution> others) {
    int ranks = totals.ranks();
    double[] explained = new double[ranks];
    others.forEach(attribution -> explained[attribution.rank()] += attribution.nanos());
    List<Attribution> found = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      double all = totals.has(rank) ? allLinksOf(rank) : 0;
      if (all >= least && all > 2 * explained[rank]) {
        String how = "because its links to all other ranks were slow";
        found.add(
            new Attribution(Cause.SLOW_LINK, rank, -1, all, how, describe(rank, slowest(rank))));
        explained[rank] += all;
      }
    }
    for (int a = 0; a < ranks; a++) {
      for (int b = a + 1; b < ranks; b++) {
        double forth = excess(a, b);
        double back = excess(b, a);
        double nanos = Math.max(forth, back);
        if (nanos >= least && nanos > 2 * Math.max(explained[a], explained[b])) {
          boolean reversed = forth == 0 || (back > 0 && onTheWire(b, a) > 1.5 * onTheWire(a, b));
          int from = reversed ? b : a;
          int to = reversed ? a : b;
          String how = "because its link to rank " + to + " was slow";
          found.add(new Attribution(Cause.SLOW_LINK, from, to, nanos, how, describe(from, to)));
        }
      }
    }
    return found;
  }

  /** Returns how much longer a link took than the sender's and the receiver's other links. */
  private double excess(int from, int to) {
    double nanos = totals.transfer(from, to);
    if (!(nanos >= least)) {
      return 0;
    }
    double bytes = totals.bytes(from, to);
    if (totals.ranks() == 2) {
      boolean verySlow = nanos >= calls * LEAST_NANOS_A_CALL_FOR_A_RANK && nanos > 20 * bytes;
      return verySlow ? beyond(nanos, scaled(to, from, bytes)) : 0;
    }
    double sender = totals.typical(to, peer -> scaled(from, peer, bytes));
    double receiver = totals.typical(from, peer -> scaled(peer, to, bytes));
    return Double.isNaN(sender) && Double.isNaN(receiver)
        ? 0
        : beyond(nanos, Math.max(zeroIfUnknown(sender), zeroIfUnknown(receiver)));
  }

  /** Returns how much longer a rank's links took than those between the other ranks. */
  private double allLinksOf(int rank) {
    double out = totals.typical(rank, peer -> totals.transfer(rank, peer));
    double in = totals.typical(rank, peer -> totals.transfer(peer, rank));
    double nanos = Math.max(out, in);
    if (!(nanos >= Math.max(least, calls * LEAST_NANOS_A_CALL_FOR_A_RANK))) {
      return 0;
    }
    double bytes =
        totals.typical(rank, p -> out > in ? totals.bytes(rank, p) : totals.bytes(p, rank));
    return beyond(nanos, totals.typical(rank, a -> totals.typical(rank, b -> scaled(a, b, bytes))));
  }

  private static double beyond(double nanos, double expected) {
    return nanos >= LEAST_RATIO * expected ? nanos - expected : 0;
  }

  /** Returns what a link would have taken for so many bytes, or NaN if it is no fair comparison. */
  private double scaled(int from, int to, double bytes) {
    // A small message takes a link's latency, whatever its exact size.
    double small = calls * 16_384.0;
    double ratio = Math.max(small, bytes) / Math.max(small, totals.bytes(from, to));
    if (from == to || !(ratio <= 4)) {
      return Double.NaN;
    }
    double nanos = Math.max(totals.transfer(from, to), calls * (double) CallTotals.JITTER_NANOS);
    return nanos * Math.max(1, ratio);
  }

  /** Grants travel against the data, so a slow link starves the other direction of credit. */
  private double onTheWire(int from, int to) {
    double credit = zeroIfUnknown(totals.seen(Peer.CREDIT, from, to));
    return Math.max(0, totals.transfer(from, to) - credit);
  }

  private int slowest(int rank) {
    int slowest = rank == 0 ? 1 : 0;
    for (int peer = 0; peer < totals.ranks(); peer++) {
      if (peer != rank && totals.transfer(rank, peer) > totals.transfer(rank, slowest)) {
        slowest = peer;
      }
    }
    return slowest;
  }

  private String describe(int from, int to) {
    double typical =
        totals.ranks() == 2
            ? totals.transfer(to, from)
            : totals.typical(from, peer -> peer == to ? Double.NaN : totals.transfer(peer, to));
    return "%s from rank %s to rank %s were held up for %s; %s for %s."
        .formatted(
            Wording.bytes(zeroIfUnknown(totals.bytes(from, to))),
            from,
            to,
            Wording.nanos(zeroIfUnknown(totals.transfer(from, to))),
            totals.ranks() == 2 ? "the other direction" : "a typical other sender's data",
            Wording.nanos(zeroIfUnknown(typical)));
  }
}
