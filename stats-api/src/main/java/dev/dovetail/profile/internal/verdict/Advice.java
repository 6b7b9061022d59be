package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.internal.Catalogue;
import java.util.List;

/** What to try about a finding. */
public final class Advice {
  private Advice() {}

  private static String on(Cause kind) {
    return switch (kind) {
      case STRAGGLER ->
          "Profile this rank's own code, and check its host for other load and slow input.";
      case SKEW ->
          "Spread the bytes: use more partitions, salt the hot keys, or change the ownership or"
              + " the split of the input.";
      case GC ->
          "Give this rank more heap or allocate less. If all ranks pause in turn, try coordinated"
              + " collection.";
      case SPILL ->
          "Raise this rank's memory limit, consume chunks as they arrive, or spill to a faster"
              + " disk.";
      case BACKPRESSURE ->
          "Make this rank's consumer faster or move its work to other threads, and release"
              + " buffers sooner.";
      case SLOW_LINK ->
          "Measure the network between these hosts, and check which interfaces the ranks use.";
    };
  }

  /** Returns the advice; for spill, with the memory limit that would have avoided it, if known. */
  public static String on(FindingData finding, List<RankData> ranks) {
    long needed =
        ranks.stream()
            .filter(rank -> finding.kind() == Cause.SPILL && rank.rank() == finding.rank())
            .flatMap(rank -> rank.window().find(Catalogue.MEMORY_BUDGET_NEEDED.name()).stream())
            .mapToLong(Summary::max)
            .sum();
    String limit =
        " A limit of about " + Wording.bytes((double) needed) + " would have held everything.";
    return on(finding.kind()) + (needed == 0 ? "" : limit);
  }
}
