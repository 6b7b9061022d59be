package dev.dovetail.engine.internal.channel;

import dev.dovetail.profile.Failure;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** The ranks of a job, and how messages name them. Any thread may use it. */
public record JobRanks(int self, int count, IntFunction<String> hosts) {
  /** Returns a user's rank number if there is such a rank, and throws otherwise. */
  public int check(int rank) {
    if (rank < 0 || rank >= count) {
      throw new IllegalArgumentException("the ranks are 0 to " + (count - 1) + ", not " + rank);
    }
    return rank;
  }

  /** Returns such as {@code rank 2 (host-b)}. */
  public String name(int rank) {
    return "rank " + rank + " (" + hosts.apply(rank) + ")";
  }

  /** Names every rank of a list, which must not be empty. */
  public String names(List<Integer> ranks) {
    return ranks.size() == 1
        ? name(ranks.get(0))
        : ranks.stream().map(String::valueOf).collect(Collectors.joining(", ", "ranks ", ""));
  }

  /** Returns a failure that blames a rank, whose text is that rank's name and what it did. */
  public Failure blame(Failure.Kind kind, int rank, String what) {
    return Failure.of(kind, rank, name(rank) + " " + what);
  }
}
