package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** A partition that explains half of what its owner received beyond the mean in one call. */
record HotPartition(long number, double share) {
  /** Hashing many keys does not make one partition this many times the mean. */
  private static final double LEAST_OVER_MEAN = 2;

  /** Looks at the operation's call in which the owner had its largest partition. */
  static Optional<HotPartition> of(RunData run, int owner, String operation) {
    CallTrace own = Objects.requireNonNull(run.ranks().get(owner).trace());
    Optional<Integer> fullest =
        rowsOf(own, operation)
            .boxed()
            .max(Comparator.comparingLong(row -> own.calls().get(row, CallRow.LARGEST_BYTES)));
    if (fullest.isEmpty()) {
      return Optional.empty();
    }
    long occurrence = own.calls().get(fullest.get(), CallRow.OCCURRENCE);
    double bytes = 0;
    double partitions = 0;
    for (RankData rank : run.ranks()) {
      CallTrace trace = Objects.requireNonNull(rank.trace());
      for (int row :
          rowsOf(trace, operation)
              .filter(r -> trace.calls().get(r, CallRow.OCCURRENCE) == occurrence)
              .limit(1)
              .toArray()) {
        bytes += (double) trace.calls().get(row, CallRow.RECEIVED);
        partitions += (double) Math.max(1, trace.calls().get(row, CallRow.PARTITIONS));
      }
    }
    double largest = (double) own.calls().get(fullest.get(), CallRow.LARGEST_BYTES);
    double extra =
        (double) own.calls().get(fullest.get(), CallRow.RECEIVED) - bytes / run.rankCount();
    return largest > LEAST_OVER_MEAN * (bytes - largest) / Math.max(1, partitions - 1)
            && largest > extra / 2
        ? Optional.of(
            new HotPartition(
                own.calls().get(fullest.get(), CallRow.LARGEST_PARTITION), largest / bytes))
        : Optional.empty();
  }

  private static IntStream rowsOf(CallTrace trace, String name) {
    return IntStream.range(0, trace.names().size())
        .filter(row -> trace.names().get(row).equals(name));
  }
}
