package dev.dovetail.profile.internal.replay;

/**
 * One thing that could be mended.
 *
 * @param rank at fault; for a link, the sender; -1 if no one rank is
 * @param peer a slow link's receiver, or -1 for all of the rank's links and for other reasons
 */
public record Culprit(Reason reason, int rank, int peer) {
  static Culprit of(Reason reason, int rank) {
    return new Culprit(reason, rank, -1);
  }
}
