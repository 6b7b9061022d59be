package dev.dovetail.profile.internal.trace;

import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The data of a job's ranks put together. Figures describe the last window. Immutable. */
public final class RunData {
  private final List<RankData> ranks;
  private final Map<Integer, WindowData> windows = new TreeMap<>();
  private final RankTotals totals;

  /** Takes the ranks that reported, in rising order. */
  public RunData(List<RankData> ranks) {
    this.ranks = List.copyOf(ranks);
    ranks.forEach(rank -> windows.put(rank.rank(), rank.profile().window()));
    this.totals = new RankTotals(rankCount(), windows, aggregate -> true);
  }

  public List<RankData> ranks() {
    return ranks;
  }

  public int rankCount() {
    return ranks.isEmpty() ? 0 : ranks.get(0).ranks();
  }

  /** Returns whether the ranks' reports are of one query, and not of a window. */
  public boolean isQuery() {
    return !ranks.isEmpty() && ranks.stream().allMatch(rank -> rank.query() != null);
  }

  /** Returns the queries that any rank has kept, oldest first, each with the ranks that kept it. */
  public List<RunData> queries() {
    Map<List<?>, SortedMap<Integer, RankData>> byQuery = new LinkedHashMap<>();
    for (RankData rank : ranks) {
      for (RankData kept : rank.queries()) {
        QueryData query = Objects.requireNonNull(kept.query());
        List<?> key =
            query.number() == 0
                ? List.of(byQuery.size())
                : List.of(kept.resets(), query.number(), query.name());
        byQuery.computeIfAbsent(key, any -> new TreeMap<>()).put(rank.rank(), kept);
      }
    }
    return byQuery.values().stream()
        .map(byRank -> List.copyOf(byRank.values()))
        .sorted(
            Comparator.comparingLong(
                all -> commonTime(all.get(0), Objects.requireNonNull(all.get(0).query()).start())))
        .map(RunData::new)
        .toList();
  }

  public List<Integer> missingRanks() {
    return IntStream.range(0, rankCount()).filter(r -> !windows.containsKey(r)).boxed().toList();
  }

  /** Returns the last window of each rank that reported. The caller must not change the map. */
  public Map<Integer, WindowData> windows() {
    return windows;
  }

  /** Returns the totals of the last window's calls of one name. */
  public RankTotals totals(String operation) {
    return new RankTotals(rankCount(), windows, aggregate -> aggregate.name().equals(operation));
  }

  public double seconds() {
    return ranks.stream().mapToDouble(RankData::seconds).max().orElse(0);
  }

  public long rowsIn() {
    return ranks.stream().mapToLong(RankData::rowsIn).sum();
  }

  public long rowsOut() {
    return ranks.stream().mapToLong(RankData::rowsOut).sum();
  }

  /** Returns payload by sender and receiver; a missing rank's row is what the others received. */
  public long[][] trafficBytes() {
    long[][] matrix = new long[rankCount()][];
    ranks.forEach(rank -> matrix[rank.rank()] = rank.profile().sentBytes().clone());
    for (int from : missingRanks()) {
      matrix[from] =
          IntStream.range(0, rankCount()).mapToLong(to -> totals.exactBytes(from, to)).toArray();
    }
    return matrix;
  }

  /** Returns the payload that went from one rank to another. */
  public long networkBytes() {
    long[][] traffic = trafficBytes();
    return total(traffic) - IntStream.range(0, rankCount()).mapToLong(r -> traffic[r][r]).sum();
  }

  public double[] lateSeconds() {
    return IntStream.range(0, rankCount())
        .mapToDouble(rank -> totals.about(Peer.START_LATE, rank) / 1e9)
        .toArray();
  }

  /** Converts an instant on a rank's clock to the clock of the lowest rank that reported. */
  public long commonTime(RankData rank, long instant) {
    return instant + rank.profile().clockOffsets()[ranks.get(0).rank()];
  }

  public static long total(long[][] matrix) {
    return Arrays.stream(matrix).flatMapToLong(Arrays::stream).sum();
  }
}
