package dev.dovetail.profile;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.RankTotals;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The figures of every call of one name in one window, over all ranks that reported. Arrays are
 * indexed by rank and belong to the caller. Immutable, so any thread may use it.
 */
public final class OperationProfile {
  /**
   * A partition, its owner, and the most payload that it held in any one call.
   *
   * @param partition the partition's number
   * @param rank its owner
   * @param bytes its payload
   */
  public record Partition(int partition, int rank, long bytes) {}

  private final int ranks;
  private final long window;
  private final Map<Integer, OperationAggregate> aggregates;
  private final Map<Integer, WindowData> alone = new TreeMap<>();
  private final OperationAggregate first;
  private final RankTotals totals;
  private final Function<String, Optional<List<Finding>>> replayed;

  private OperationProfile(
      int ranks,
      long window,
      long spanNanos,
      Map<Integer, OperationAggregate> aggregates,
      Function<String, Optional<List<Finding>>> replayed) {
    this.replayed = replayed;
    this.ranks = ranks;
    this.window = window;
    this.aggregates = aggregates;
    this.first = aggregates.values().iterator().next();
    aggregates.forEach(
        (rank, aggregate) -> {
          long elapsed = Math.min(spanNanos, aggregate.totals().get(Own.ELAPSED));
          alone.put(rank, new WindowData(window, elapsed, List.of(aggregate)));
        });
    this.totals = new RankTotals(ranks, alone, aggregate -> true);
  }

  /** Matches the ranks' aggregates by name and kind, in the order of first use. */
  static List<OperationProfile> of(
      int ranks,
      Map<Integer, WindowData> windows,
      Function<String, Optional<List<Finding>>> replayed) {
    Map<List<String>, Map<Integer, OperationAggregate>> matched = new LinkedHashMap<>();
    windows.forEach(
        (rank, window) -> {
          for (OperationAggregate aggregate : window.aggregates()) {
            List<String> key = List.of(aggregate.name(), aggregate.kind());
            matched.computeIfAbsent(key, unused -> new TreeMap<>()).put(rank, aggregate);
          }
        });
    long number = windows.values().stream().mapToLong(WindowData::number).max().orElse(0);
    long span = windows.values().stream().mapToLong(WindowData::spanNanos).max().orElse(0);
    return matched.values().stream()
        .map(byRank -> new OperationProfile(ranks, number, span, byRank, replayed))
        .toList();
  }

  public String name() {
    return first.name();
  }

  /** Returns a word such as {@code shuffle} or {@code barrier}. */
  public String kind() {
    return first.kind();
  }

  /** Returns the number of the statistics window in which the calls ended. */
  public long window() {
    return window;
  }

  /** Returns the line of the program that first used the name, or nothing if it is unknown. */
  public String callSite() {
    return first.callSite();
  }

  /** Returns how many calls have ended, failed ones included. */
  public long calls() {
    return totals.most(Own.CALLS);
  }

  public long failures() {
    return totals.most(Own.FAILURES);
  }

  /** Returns each rank's time from opening a call to its end, over all calls. */
  public double[] seconds() {
    return secondsByRank(rank -> totals.own(Own.DURATION, rank));
  }

  /** Returns the largest of {@link #seconds}: the time of the rank where the calls took longest. */
  public double slowestSeconds() {
    return Arrays.stream(seconds()).max().orElse(0);
  }

  /** Returns the part of {@link #seconds} that came after the rank had inserted everything. */
  public double[] waitingSeconds() {
    return secondsByRank(rank -> totals.own(Own.WAITING, rank));
  }

  /** Returns how long after the first rank each rank began, over all calls. */
  public double[] lateSeconds() {
    return secondsByRank(rank -> totals.about(Peer.START_LATE, rank));
  }

  /** Returns the longest that one call took on any rank. */
  public double longestSeconds() {
    return aggregates.values().stream().mapToLong(OperationAggregate::longestNanos).max().orElse(0)
        / 1e9;
  }

  /** Returns payload bytes by sender and receiver; the diagonal is what stayed local. */
  public long[][] trafficBytes() {
    long[][] matrix = new long[ranks][ranks];
    for (int from = 0; from < ranks; from++) {
      for (int to = 0; to < ranks; to++) {
        matrix[from][to] = totals.exactBytes(from, to);
      }
    }
    return matrix;
  }

  /** Returns the share of pairs of different ranks that exchanged nothing in an average call. */
  public double sparsity() {
    double empty = 0;
    double all = 0;
    for (OperationAggregate aggregate : aggregates.values()) {
      for (int others = 0; others < ranks; others++) {
        double calls = (double) aggregate.totals().get(Peer.FAN_OUT, others);
        empty += calls * (ranks - 1 - others);
        all += calls * (ranks - 1);
      }
    }
    return all == 0 ? 0 : empty / all;
  }

  /**
   * Returns chunk counts, local ones included, by the least power of two that holds the payload.
   */
  public SortedMap<Long, Long> chunkSizes() {
    SortedMap<Long, Long> sizes = new TreeMap<>();
    for (OperationAggregate aggregate : aggregates.values()) {
      long[] chunks = aggregate.sizes();
      for (int bucket = 0; bucket < chunks.length; bucket++) {
        if (chunks[bucket] > 0) {
          sizes.merge(1L << bucket, chunks[bucket], Long::sum);
        }
      }
    }
    return sizes;
  }

  /** Returns lines such as "4 ranks sent to 3 others in 20 calls", the commonest first. */
  public List<String> patterns() {
    List<String> lines = new ArrayList<>(patterns(Peer.FAN_OUT, "sent to"));
    lines.addAll(patterns(Peer.FAN_IN, "received from"));
    return List.copyOf(lines);
  }

  private List<String> patterns(Peer field, String verb) {
    record Pattern(int others, long calls) {}
    Map<Pattern, Long> ranksWith = new LinkedHashMap<>();
    for (int others = ranks - 1; others >= 0; others--) {
      for (OperationAggregate aggregate : aggregates.values()) {
        if (aggregate.totals().get(field, others) > 0) {
          ranksWith.merge(
              new Pattern(others, aggregate.totals().get(field, others)), 1L, Long::sum);
        }
      }
    }
    return ranksWith.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue() * entry.getKey().calls()))
        .limit(4)
        .map(
            entry ->
                "%s %s %s in %s"
                    .formatted(
                        Wording.count(entry.getValue(), "rank"),
                        verb,
                        Wording.count(entry.getKey().others(), "other"),
                        Wording.count(entry.getKey().calls(), "call")))
        .toList();
  }

  /** Returns up to eight partitions, the largest first. */
  public List<Partition> largestPartitions() {
    List<Partition> all = new ArrayList<>();
    aggregates.forEach(
        (rank, aggregate) -> {
          long[] ids = aggregate.largestIds();
          long[] bytes = aggregate.largestBytes();
          for (int i = 0; i < ids.length; i++) {
            if (bytes[i] > 0) {
              all.add(new Partition((int) ids[i], rank, bytes[i]));
            }
          }
        });
    all.sort(
        Comparator.comparingLong(Partition::bytes).reversed().thenComparing(Partition::partition));
    return List.copyOf(all.subList(0, Math.min(all.size(), OperationAggregate.LARGEST)));
  }

  /** Returns the verdict on these calls alone, costliest first. */
  public List<Finding> findings() {
    return replayed.apply(name()).orElseGet(() -> Finding.fromTotals(ranks, alone, List.of()));
  }

  private double[] secondsByRank(IntToDoubleFunction nanos) {
    return IntStream.range(0, ranks)
        .mapToDouble(nanos)
        .map(n -> Double.isNaN(n) ? 0 : n / 1e9)
        .toArray();
  }
}
