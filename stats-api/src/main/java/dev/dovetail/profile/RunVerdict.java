package dev.dovetail.profile;

import dev.dovetail.profile.internal.replay.NoReplayException;
import dev.dovetail.profile.internal.replay.Prediction;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.verdict.FindingData;
import dev.dovetail.profile.internal.verdict.PredictionText;
import dev.dovetail.profile.internal.verdict.TransportAdvice;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The findings of a run's last window. They come from a replay if one is possible, and otherwise
 * from the ranks' totals, without predictions. Any thread may call it.
 */
final class RunVerdict {
  final List<Finding> findings;
  final List<Repair> repairs = new ArrayList<>();
  final @Nullable Replay replay;

  /** If the last window has no operation: those of the one before, if that could be replayed. */
  final @Nullable List<Finding> earlierFindings;

  /** Why there is no replay, if the reports are new enough to have traces; otherwise empty. */
  final String unknownBecause;

  /** A clause about a transport that would save time, if any would. */
  final Optional<String> transportAdvice;

  private final RunData run;

  RunVerdict(RunData run) {
    this.run = run;
    Replay replayed = null;
    String reason = "";
    List<Integer> idle =
        run.ranks().stream()
            .filter(rank -> rank.profile().window().aggregates().isEmpty())
            .map(RankData::rank)
            .toList();
    boolean allIdle = idle.size() == run.ranks().size();
    if (!run.missingRanks().isEmpty()) {
      reason = "there is no report of " + Wording.ranks(run.missingRanks());
    } else if (run.ranks().stream().anyMatch(rank -> rank.trace() != null)) {
      try {
        if (!allIdle && !idle.isEmpty()) {
          throw new NoReplayException("rank " + idle.get(0) + " has made no call in the window");
        }
        replayed = Replay.of(run);
      } catch (NoReplayException e) {
        reason = String.valueOf(e.getMessage());
      }
    }
    // A rank whose window has no operation reports the trace of an earlier one.
    this.earlierFindings =
        allIdle && replayed != null ? describe(replayed.plan(), 0, "the window") : null;
    replayed = allIdle ? null : replayed;
    this.replay = replayed;
    this.unknownBecause = reason;
    this.transportAdvice = replayed == null ? Optional.empty() : TransportAdvice.of(run, replayed);
    if (replayed == null) {
      this.findings = Finding.fromTotals(run.rankCount(), run.windows(), run.ranks());
      return;
    }
    double untraced = untracedNanos(replayed);
    this.findings = describe(replayed.plan(), untraced, run.isQuery() ? "the query" : "the run");
    for (Prediction repair : replayed.plan()) {
      repairs.add(
          new Repair(
              findings.get(repairs.size()),
              EnumLabels.of(repair.culprit().reason()),
              repair.savesNanos() / 1e9,
              Math.max(0, repair.afterNanos() + untraced) / 1e9));
    }
  }

  OptionalDouble replaySeconds() {
    return replay == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.max(0, replay.nanos() + untracedNanos(replay)) / 1e9);
  }

  /** Returns the findings within one operation's calls, or nothing if there is no replay. */
  Optional<List<Finding>> findings(String operation) {
    return replay == null
        ? Optional.empty()
        : Optional.of(describe(replay.plan(operation), 0, "this part"));
  }

  /** A program may time its work itself, and then counts what came before its first call too. */
  private double untracedNanos(Replay replayed) {
    return run.seconds() * 1e9 - replayed.tracedNanos();
  }

  private List<Finding> describe(List<Prediction> plan, double untracedNanos, String subject) {
    PredictionText text = new PredictionText(run, subject);
    List<Finding> described = new ArrayList<>();
    for (Prediction repair : plan) {
      FindingData finding = text.finding(plan, described.size(), untracedNanos);
      described.add(Finding.from(finding, text.advice(repair, finding)));
    }
    return List.copyOf(described);
  }
}
