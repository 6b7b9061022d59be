package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of a job's ranks and queries, which the page and the text both show. */
final class JobTables {
  /** A larger job's table has only the ranks that stand out. */
  static final int MOST_RANK_ROWS = 32;

  private static final int MOST_NOTABLE_RANKS = 12;
  private static final int MOST_QUERIES = 12;
  private static final String UNKNOWN = "?";

  private JobTables() {}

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
    int blamed = job.blamedRank(job.error);
    if (blamed >= 0) {
      notable.add(blamed);
    }
    for (ToDoubleFunction<RankUpdate.Usage> figure :
        List.<ToDoubleFunction<RankUpdate.Usage>>of(
            RankUpdate.Usage::cores,
            usage -> (double) usage.heapBytes() / (double) usage.heapLimitBytes(),
            usage -> (double) usage.memoryBytes() / (double) usage.memoryLimitBytes())) {
      job.ranks.stream()
          .map(JobState.LastUpdate::current)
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
    JobState.LastUpdate heard = job.ranks.get(rank);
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
              JobWording.activity(update)));
    }
    return row;
  }

  /** Returns a header and then the running and the latest queries; or nothing if there is none. */
  static List<List<String>> queryTable(JobState job) {
    Map<List<?>, List<RankUpdate.QueryState>> byQuery = new HashMap<>();
    for (JobState.LastUpdate rank : job.ranks) {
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

  private static String share(long bytes, long limit) {
    return Wording.percent((double) bytes / (double) limit)
        + " of "
        + Wording.bytes((double) limit);
  }
}
