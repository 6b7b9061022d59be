package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.exchange.ColumnShuffler;
import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Reduction;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all ranks inserted into one shuffle. Immutable, so any thread may use it. */
public final class ShuffleStatistics {
  /** Each partition's rows, then each one's bytes, and last how many ranks sketched. */
  private final long[] sums;

  private final @Nullable KeyStatistics keys;

  private ShuffleStatistics(long[] sums, @Nullable KeyStatistics keys) {
    this.sums = sums;
    this.keys = keys;
  }

  static ShuffleStatistics gather(
      Context context,
      String name,
      ColumnShuffler columns,
      @Nullable KeySummary summary,
      List<String> keys)
      throws InterruptedException {
    int partitions = columns.shuffler().partitions();
    long[] own = new long[2 * partitions + 1];
    own[2 * partitions] = summary == null ? 0 : 1;
    columns
        .sent()
        .forEach(
            (partition, sent) -> {
              own[partition] = sent.rows();
              own[partitions + partition] = sent.bytes();
            });
    long[] sums = context.allReduce(name, own, Reduction.SUM).await();
    if (sums[2 * partitions] % context.ranks() != 0) {
      throw new IllegalStateException(
          name + ": only some ranks opened the shuffle with sketchKeys() or nameKeys()");
    }
    return new ShuffleStatistics(
        sums,
        summary == null
            ? null
            : new KeyStatistics(summary.gather(context, name, keys), keys.size()));
  }

  /** Returns how many partitions there are. */
  public int partitions() {
    return sums.length / 2;
  }

  /** Returns a partition's exact rows, repeated ones included. */
  public long rows(int partition) {
    return sums[Objects.checkIndex(partition, partitions())];
  }

  /** Returns a partition's bytes as they were sent: Arrow's buffers, with padding and headers. */
  public long bytes(int partition) {
    return sums[partitions() + Objects.checkIndex(partition, partitions())];
  }

  /**
   * Returns the statistics of the keys, if the shuffle {@linkplain ArrowShuffler.Builder#sketchKeys
   * sketched} them.
   */
  public Optional<KeyStatistics> keys() {
    return Optional.ofNullable(keys);
  }
}
