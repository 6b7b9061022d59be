package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The sentences on a job's present state, which the page and the text both show. */
final class JobWording {
  private static final int MOST_LINKS = 10;
  private static final int LONGEST_RANK_LIST = 40;

  private JobWording() {}

  static String ranks(List<Integer> ranks) {
    String list = Wording.ranks(ranks);
    return list.length() <= LONGEST_RANK_LIST ? list : Wording.count(ranks.size(), "rank");
  }

  /** Returns one word. */
  static String status(JobState job) {
    if (job.error != null) {
      return "failed";
    }
    if (job.stall != null) {
      return "stalled";
    }
    return !job.ranksIn(RankState.SILENT).isEmpty() ? "silent" : job.isOver() ? "ended" : "running";
  }

  static String verdictTitle(JobState job) {
    return job.error != null
        ? "Verdict up to the failure"
        : job.isOver()
            ? "Verdict"
            : job.stall != null ? "Verdict up to the stall" : "Verdict so far";
  }

  static String headline(JobState job) {
    if (job.error != null) {
      return "the job failed: " + job.error.text();
    }
    if (job.stall != null) {
      return stall(job, job.stall);
    }
    List<Integer> silent = job.ranksIn(RankState.SILENT);
    if (!silent.isEmpty()) {
      return "nothing is known of "
          + ranks(silent)
          + " now: no update has come for "
          + Wording.nanos(
              (double)
                  silent.stream()
                      .mapToLong(rank -> job.ranks.get(rank).ageNanos())
                      .min()
                      .orElseThrow());
    }
    return job.isOver()
        ? "the job has ended"
        : "no rank is held up now: none has waited "
            + Wording.nanos(StallChain.LEAST_NANOS)
            + " for a peer or for memory";
  }

  static String stall(JobState job, StallChain stall) {
    JobState.LastUpdate culprit = job.ranks.get(stall.culprit());
    RankUpdate update = culprit.update();
    String who =
        "rank " + stall.culprit() + (update == null ? "" : " (" + update.usage().host() + ")");
    String why;
    if (update == null) {
      why = "it has never reported";
    } else if (update.closed()) {
      why = "it has closed its engine";
    } else if (culprit.current() == null) {
      why =
          "it has been silent for "
              + Wording.nanos((double) culprit.ageNanos())
              + ", so it is frozen or cut off";
    } else if (stall.circular()) {
      why = "the ranks wait for each other";
    } else {
      why =
          "it is "
              + activity(update)
              + (update.usage().cores() < 0
                  ? ""
                  : ", and uses " + Wording.percent(update.usage().cores()) + " of a core");
    }
    return "%s has held up %s for %s: %s"
        .formatted(
            who, stall.longest().operation(), Wording.nanos((double) stall.longest().nanos()), why);
  }

  /** Returns who waits for whom, toward the culprit. */
  static List<String> chain(StallChain stall) {
    List<StallChain.Group> groups = stall.groups();
    List<String> lines = new ArrayList<>();
    if (groups.size() > MOST_LINKS) {
      lines.add(Wording.count(groups.size() - MOST_LINKS, "further wait") + " left out");
    }
    for (StallChain.Group group :
        groups.subList(Math.max(0, groups.size() - MOST_LINKS), groups.size())) {
      lines.add(
          "%s %s for %s in %s, for %s"
              .formatted(
                  ranks(group.ranks()),
                  group.ranks().size() == 1 ? "waits" : "wait",
                  group.ranks().contains(group.longest().awaited())
                      ? "memory"
                      : "rank " + group.longest().awaited(),
                  group.longest().operation(),
                  Wording.nanos((double) group.longest().nanos())));
    }
    return lines;
  }

  /** Returns such as "3 running, 1 silent". */
  static String counts(JobState job) {
    return Arrays.stream(RankState.values())
        .filter(job.states::contains)
        .map(
            state ->
                Wording.number(Collections.frequency(job.states, state))
                    + " "
                    + EnumLabels.of(state))
        .collect(Collectors.joining(", "));
  }

  static String activity(RankUpdate update) {
    RankUpdate.Wait wait = update.waiting();
    if (wait != null && wait.awaited() >= 0) {
      return wait.awaited() == update.rank()
          ? "waiting for memory"
          : "waiting for rank " + wait.awaited() + " in " + wait.operation();
    }
    return update.activity();
  }
}
