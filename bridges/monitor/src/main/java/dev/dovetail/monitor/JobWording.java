package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the page and the text both say of a job's present state. */
final class JobWording {
  /** A larger job's table has only the ranks that stand out. */
  static final int MOST_RANK_ROWS = 32;

  private static final int MOST_NOTABLE_RANKS = 12;
  private static final int MOST_LINKS = 10;
  private static final int MOST_QUERIES = 12;
  private static final int LONGEST_RANK_LIST = 40;
  private static final String UNKNOWN = "?";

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
    JobState.Heard culprit = job.ranks.get(stall.culprit());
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

  /**
   * Returns all ranks of a small job. Of a large one: the culprit, the busiest and fullest, and
   * some that do not run.
   */
  static List<Integer> shownRanks(JobState job, boolean all) {
    if (all || job.ranks.size() <= MOST_RANK_ROWS) {
      return IntStream.range(0, job.ranks.size()).boxed().toList();
    }
    List<Integer> notable = new ArrayList<>();
    if (job.stall != null) {
      notable.add(job.stall.culprit());
    }
    if (job.error != null) {
      job.error.rank().stream().filter(rank -> rank < job.ranks.size()).forEach(notable::add);
    }
    for (ToDoubleFunction<RankUpdate.Usage> figure :
        List.<ToDoubleFunction<RankUpdate.Usage>>of(
            RankUpdate.Usage::cores,
            usage -> (double) usage.heapBytes() / (double) usage.heapLimitBytes(),
            usage -> (double) usage.memoryBytes() / (double) usage.memoryLimitBytes())) {
      job.ranks.stream()
          .map(JobState.Heard::current)
          .filter(Objects::nonNull)
          .max(Comparator.comparingDouble(update -> figure.applyAsDouble(update.usage())))
          .ifPresent(update -> notable.add(update.rank()));
    }
    Stream.of(RankState.LOST, RankState.SILENT, RankState.FAILED)
        .forEach(state -> notable.addAll(job.ranksIn(state)));
    return notable.stream().distinct().limit(MOST_NOTABLE_RANKS).toList();
  }

  static List<List<String>> rankTable(JobState job, List<Integer> ranks) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("rank", "state", "host", "process", "CPU", "heap", "budget", "now"));
    ranks.forEach(rank -> rows.add(rankRow(job, rank)));
    return rows;
  }

  static List<String> rankRow(JobState job, int rank) {
    JobState.Heard heard = job.ranks.get(rank);
    List<String> row =
        new ArrayList<>(List.of(Integer.toString(rank), EnumLabels.of(job.states.get(rank))));
    RankUpdate update = heard.update();
    if (update == null) {
      row.addAll(List.of(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, "never reported"));
      return row;
    }
    RankUpdate.Usage usage = update.usage();
    row.addAll(List.of(usage.host(), Long.toString(usage.process())));
    if (heard.current() == null) {
      String blank = update.closed() ? "" : UNKNOWN;
      row.addAll(
          List.of(
              blank,
              blank,
              blank,
              (update.closed() ? "closed " : "last heard ")
                  + Wording.nanos((double) heard.ageNanos())
                  + " ago"));
    } else {
      row.addAll(
          List.of(
              usage.cores() < 0 ? UNKNOWN : Wording.percent(usage.cores()),
              share(usage.heapBytes(), usage.heapLimitBytes()),
              share(usage.memoryBytes(), usage.memoryLimitBytes()),
              activity(update)));
    }
    return row;
  }

  /** Returns a header and then the running and the latest queries; or nothing if there is none. */
  static List<List<String>> queryTable(JobState job) {
    Map<List<?>, List<RankUpdate.QueryState>> byQuery = new HashMap<>();
    for (JobState.Heard rank : job.ranks) {
      RankUpdate update = rank.update();
      for (RankUpdate.QueryState query :
          update == null ? List.<RankUpdate.QueryState>of() : update.queries()) {
        byQuery
            .computeIfAbsent(
                List.of(query.epoch(), query.number(), query.name()), any -> new ArrayList<>())
            .add(query);
      }
    }
    Stream<List<String>> rows =
        byQuery.values().stream()
            .sorted(
                Comparator.comparing(
                        (List<RankUpdate.QueryState> parts) ->
                            parts.stream().anyMatch(RankUpdate.QueryState::running))
                    .thenComparingInt(parts -> parts.get(0).epoch())
                    .thenComparingInt(parts -> parts.get(0).number())
                    .reversed())
            .limit(MOST_QUERIES)
            .map(parts -> queryRow(job, parts));
    return byQuery.isEmpty()
        ? List.of()
        : Stream.concat(Stream.of(List.of("query", "state", "time")), rows).toList();
  }

  private static List<String> queryRow(JobState job, List<RankUpdate.QueryState> parts) {
    long running = parts.stream().filter(RankUpdate.QueryState::running).count();
    String state =
        parts.stream().anyMatch(RankUpdate.QueryState::failed)
            ? "failed"
            : running == 0
                ? "ended"
                : (job.isOver() ? "left open on " : "running on ") + Wording.count(running, "rank");
    return List.of(
        parts.get(0).name(),
        state,
        Wording.nanos(
            (double) parts.stream().mapToLong(RankUpdate.QueryState::nanos).max().orElseThrow()));
  }

  private static String activity(RankUpdate update) {
    RankUpdate.Wait wait = update.waiting();
    if (wait != null && wait.awaited() >= 0) {
      return wait.awaited() == update.rank()
          ? "waiting for memory"
          : "waiting for rank " + wait.awaited() + " in " + wait.operation();
    }
    return update.activity();
  }

  private static String share(long bytes, long limit) {
    return Wording.percent((double) bytes / (double) limit)
        + " of "
        + Wording.bytes((double) limit);
  }
}
