package dev.dovetail.profile;

import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.profile.internal.verdict.Advice;
import dev.dovetail.profile.internal.verdict.FindingData;
import dev.dovetail.profile.internal.verdict.TotalsVerdict;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * One reason why a run was slow. Immutable, so any thread may use it.
 *
 * @param kind the cause
 * @param rank the rank at fault, not a victim; for a slow link, the sender
 * @param peer the receiving end of a slow link; otherwise empty
 * @param seconds the waiting that it caused
 * @param text the finding in one sentence
 * @param evidence the measurements behind it
 * @param advice what to try
 */
public record Finding(
    Kind kind,
    int rank,
    OptionalInt peer,
    double seconds,
    String text,
    String evidence,
    String advice) {

  /** The causes that can be told apart. */
  public enum Kind {
    /** The rank's own code was late, and nothing else explains it. */
    STRAGGLER,
    /** The rank had more than its share of the bytes. */
    SKEW,
    /** The rank's JVM stood still for garbage collection. */
    GC,
    /** The rank moved chunks to disk and back. */
    SPILL,
    /** The rank was slow to take what it received. */
    BACKPRESSURE,
    /** Data took much longer between two ranks than between others. */
    SLOW_LINK;

    /** Returns the word used in run documents and metrics, such as {@code slow-link}. */
    public String label() {
      return EnumLabels.of(this);
    }
  }

  /** The ranks' reports, where given, make the advice more specific. */
  static List<Finding> fromTotals(
      int ranks, Map<Integer, WindowData> windows, List<RankData> reports) {
    return TotalsVerdict.findings(ranks, windows).stream()
        .map(data -> from(data, Advice.on(data, reports)))
        .toList();
  }

  static Finding from(FindingData data, String advice) {
    return new Finding(
        Kind.valueOf(data.kind().name()),
        data.rank(),
        data.peer() < 0 ? OptionalInt.empty() : OptionalInt.of(data.peer()),
        data.seconds(),
        data.text(),
        data.evidence(),
        advice);
  }
}
