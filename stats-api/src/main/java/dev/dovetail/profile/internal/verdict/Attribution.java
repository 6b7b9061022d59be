package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;

/**
 * Wait time attributed to one rank.
 *
 * @param peer the other end of a slow link, or -1
 * @param how completes the sentence "rank r caused some of the waiting, ..."
 */
record Attribution(Cause kind, int rank, int peer, double nanos, String how, String evidence) {
  FindingData toFinding(double allWaitingNanos) {
    String text =
        "rank %s caused %s of the waiting (%s), %s"
            .formatted(rank, Wording.percent(nanos / allWaitingNanos), Wording.nanos(nanos), how);
    return new FindingData(kind, rank, peer, nanos / 1e9, text, evidence);
  }
}
