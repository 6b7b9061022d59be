package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.RankTotals;

/** Puts into words the measurements behind an attribution against one rank. */
record FindingExplainer(RankTotals totals, int rank) {
  Attribution attribute(Cause kind, double nanos) {
    return switch (kind) {
      case GC -> of(kind, nanos, "in garbage collection", compare("Its JVM paused for", Own.GC));
      case SPILL -> of(kind, nanos, "by spilling to disk", spill());
      case SKEW -> of(kind, nanos, "because it had more than its share of the bytes", bytes());
      case BACKPRESSURE -> of(kind, nanos, "by taking its data slowly", backpressure());
      case STRAGGLER -> of(kind, nanos, "by arriving late", straggler());
      case SLOW_LINK -> throw new IllegalArgumentException("a link has two ends");
    };
  }

  private Attribution of(Cause kind, double nanos, String how, String facts) {
    return new Attribution(kind, rank, -1, nanos, how, (facts + lateness()).strip());
  }

  private String straggler() {
    return totals.has(rank)
        ? compare("Its own code took", Own.CODE)
        : "Its own report is not here, so a pause, a spill or a wait of its own may lie behind it.";
  }

  private String spill() {
    double stalled = totals.own(Own.STALL, rank);
    return compare("Its disk work took", Own.SPILL)
        + (stalled > 0
            ? " Its code waited " + Wording.nanos(stalled) + " for memory and reloads."
            : "")
        + starvation();
  }

  private String backpressure() {
    boolean consumed = totals.own(Own.CONSUME, rank) > 0;
    return (consumed ? compare("Its consumer took", Own.CONSUME) : "") + starvation();
  }

  private String starvation() {
    double credit = totals.typical(rank, from -> totals.seen(Peer.CREDIT, from, rank));
    return credit > 0
        ? " A typical sender waited " + Wording.nanos(credit) + " for it to grant memory."
        : "";
  }

  private String bytes() {
    boolean sending = totals.mostlySends(rank);
    return "It %s %s%s; a typical other rank, %s."
        .formatted(
            sending ? "sent" : "received",
            totals.has(rank) ? "" : "about ",
            Wording.bytes(totals.load(rank, sending)),
            Wording.bytes(totals.typicalLoad(rank, sending)));
  }

  private String compare(String what, Own field) {
    double others = totals.typical(rank, peer -> totals.own(field, peer));
    return what
        + " "
        + Wording.nanos(totals.own(field, rank))
        + (Double.isNaN(others) ? "." : "; a typical other rank's, " + Wording.nanos(others) + ".");
  }

  private String lateness() {
    long late = (long) totals.about(Peer.LATE_CALLS, rank);
    return late == 0
        ? ""
        : " It finished inserting behind the median rank in %s of %s, by %s in all."
            .formatted(
                Wording.number(late),
                Wording.count(totals.most(Own.CALLS), "operation"),
                Wording.nanos(totals.about(Peer.LATE, rank)));
  }
}
