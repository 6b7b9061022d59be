package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for whom in a job that makes no progress.
 *
 * @param culprit the rank at the end of the chain from the longest wait
 * @param longest that wait
 * @param circular whether the chain comes back to itself; the culprit is then the rank in the
 *     rarest operation
 * @param groups the waiting ranks, those that wait for the culprit last
 */
record StallChain(int culprit, RankUpdate.Wait longest, boolean circular, List<Group> groups) {
  static final long LEAST_NANOS = 2_000_000_000;

  /** Ranks that wait for one rank in one operation. */
  record Group(List<Integer> ranks, RankUpdate.Wait longest) {}

  static @Nullable StallChain of(List<JobState.LastUpdate> ranks) {
    Map<Integer, RankUpdate.Wait> waits = new TreeMap<>();
    for (JobState.LastUpdate rank : ranks) {
      RankUpdate update = rank.current();
      RankUpdate.Wait wait = update == null ? null : update.waiting();
      if (update != null && wait != null && wait.awaited() >= 0) {
        waits.put(update.rank(), wait);
      }
    }
    RankUpdate.Wait longest =
        waits.values().stream().max(Comparator.comparingLong(RankUpdate.Wait::nanos)).orElse(null);
    if (longest == null || longest.nanos() < LEAST_NANOS) {
      return null;
    }
    Map<Integer, RankUpdate.Wait> passed = new LinkedHashMap<>();
    int at = longest.awaited();
    for (RankUpdate.Wait next;
        (next = waits.get(at)) != null && passed.putIfAbsent(at, next) == null; ) {
      at = next.awaited();
    }
    RankUpdate.Wait last = passed.get(at);
    boolean circular = last != null && last.awaited() != at;
    int culprit = circular ? inRarestOperation(at, passed, waits) : at;
    return new StallChain(culprit, longest, circular, groups(waits, culprit));
  }

  private static int inRarestOperation(
      int first, Map<Integer, RankUpdate.Wait> chain, Map<Integer, RankUpdate.Wait> waits) {
    Map<String, Long> counts =
        waits.values().stream()
            .collect(Collectors.groupingBy(RankUpdate.Wait::operation, Collectors.counting()));
    return chain.entrySet().stream()
        .dropWhile(link -> link.getKey() != first)
        .min(Comparator.comparingLong(link -> counts.getOrDefault(link.getValue().operation(), 0L)))
        .orElseThrow()
        .getKey();
  }

  private static List<Group> groups(Map<Integer, RankUpdate.Wait> waits, int culprit) {
    Map<List<?>, List<Map.Entry<Integer, RankUpdate.Wait>>> alike = new LinkedHashMap<>();
    for (Map.Entry<Integer, RankUpdate.Wait> entry : waits.entrySet()) {
      alike
          .computeIfAbsent(
              List.of(entry.getValue().operation(), entry.getValue().awaited()),
              any -> new ArrayList<>())
          .add(entry);
    }
    return alike.values().stream()
        .map(
            group ->
                new Group(
                    group.stream().map(Map.Entry::getKey).toList(),
                    group.stream()
                        .map(Map.Entry::getValue)
                        .max(Comparator.comparingLong(RankUpdate.Wait::nanos))
                        .orElseThrow()))
        .sorted(Comparator.comparing(group -> group.longest.awaited() == culprit))
        .toList();
  }
}
