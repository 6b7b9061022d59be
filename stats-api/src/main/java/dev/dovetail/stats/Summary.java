package dev.dovetail.stats;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The values of a statistic, or of one of its series, at one moment. Immutable, so any thread may
 * use it. All figures describe the same set of values. A gauge's level is its {@link #sum()}.
 */
public final class Summary {
  static final long[] NO_BUCKETS = {};
  static final Summary EMPTY = new Summary(0, 0, 0, 0, 0, NO_BUCKETS);

  private final long count;
  // The sum is sumHigh * 2^63 + sumLow, and sumLow is never negative.
  private final long sumHigh;
  private final long sumLow;
  private final long min;
  private final long max;
  // From the bucket of min to that of max; empty for counters and gauges.
  private final long[] buckets;

  Summary(long count, long sumHigh, long sumLow, long min, long max, long[] buckets) {
    this.count = count;
    this.sumHigh = sumHigh;
    this.sumLow = sumLow;
    this.min = min;
    this.max = max;
    this.buckets = buckets;
  }

  static Summary ofLevel(long level) {
    return new Summary(1, level >> 63, level & Long.MAX_VALUE, level, level, NO_BUCKETS);
  }

  /**
   * Rebuilds a summary from its figures, for readers of saved formats.
   *
   * @param buckets as {@link #buckets()} gives them
   * @throws IllegalArgumentException if the figures contradict each other
   */
  public static Summary of(
      long count, BigInteger sum, long min, long max, Map<Long, Long> buckets) {
    return SummaryCheck.checked(count, sum, min, max, SummaryCheck.dense(min, max, buckets));
  }

  /** How many values were recorded. */
  public long count() {
    return count;
  }

  /** The exact sum, or the nearest {@code long} once it no longer fits; it never wraps. */
  public long sum() {
    if (sumHigh == 0) {
      return sumLow;
    }
    if (sumHigh == -1) {
      return sumLow | Long.MIN_VALUE;
    }
    return sumHigh > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  /** The exact sum, however large. */
  public BigInteger wideSum() {
    BigInteger low = BigInteger.valueOf(sumLow);
    return sumHigh == 0 ? low : BigInteger.valueOf(sumHigh).shiftLeft(63).add(low);
  }

  /** The smallest value, or 0 if there is none. */
  public long min() {
    return min;
  }

  /** The largest value, or 0 if there is none. */
  public long max() {
    return max;
  }

  /** The mean, or 0 if there is no value. */
  public double mean() {
    return count == 0 ? 0 : wideSum().doubleValue() / count;
  }

  /**
   * The nearest-rank percentile within 6.25%, or 0 if there is no value.
   *
   * @param percent from 0 (the exact min) to 100 (the exact max); 50 is the median
   * @throws IllegalStateException for a counter or gauge, which keep no histogram
   */
  public long percentile(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("a percentile is from 0 to 100, not " + percent);
    }
    requireHistogram();
    long rank =
        BigDecimal.valueOf(percent)
            .multiply(BigDecimal.valueOf(count, 2))
            .setScale(0, RoundingMode.CEILING)
            .longValue();
    if (rank <= 1 || rank >= count) {
      return rank <= 1 ? min : max;
    }
    int at = 0;
    for (long seen = buckets[0]; seen < rank; seen += buckets[at]) {
      at++;
    }
    int index = Buckets.index(min) + at;
    long low = Math.max(min, Buckets.lowerBound(index));
    long high = Math.min(max, Buckets.upperBound(index));
    return low + (high - low) / 2;
  }

  /**
   * How many values are at most {@code bound}. Exact up to 16, at powers of two and from the max
   * on; elsewhere it leaves out the bucket that the bound cuts through.
   *
   * @throws IllegalStateException for a counter or gauge, which keep no histogram
   */
  public long countAtMost(long bound) {
    requireHistogram();
    if (bound < min || bound >= max) {
      return bound < min ? 0 : count;
    }
    int whole = Buckets.index(bound + 1) - Buckets.index(min);
    return Arrays.stream(buckets, 0, whole).sum();
  }

  /** The count of each occupied bucket, by inclusive upper bound. Empty without a histogram. */
  public SortedMap<Long, Long> buckets() {
    SortedMap<Long, Long> occupied = new TreeMap<>();
    for (int i = 0; i < buckets.length; i++) {
      if (buckets[i] != 0) {
        occupied.put(Buckets.upperBound(Buckets.index(min) + i), buckets[i]);
      }
    }
    return Collections.unmodifiableSortedMap(occupied);
  }

  /** The summary of both sets of values, which must be of one kind. */
  Summary merge(Summary other) {
    if (count == 0 || other.count == 0) {
      return count == 0 ? other : this;
    }
    if (count + other.count < 0) {
      throw new IllegalArgumentException("the counts add up to more than 2^63 - 1");
    }
    long least = Math.min(min, other.min);
    long most = Math.max(max, other.max);
    long[] merged = NO_BUCKETS;
    if (hasHistogram()) {
      int first = Buckets.index(least);
      merged = new long[Buckets.index(most) - first + 1];
      addBucketsTo(merged, first);
      other.addBucketsTo(merged, first);
    }
    long low = sumLow + other.sumLow;
    long high = sumHigh + other.sumHigh + (low >>> 63);
    return new Summary(count + other.count, high, low & Long.MAX_VALUE, least, most, merged);
  }

  private void addBucketsTo(long[] target, int firstIndex) {
    int offset = Buckets.index(min) - firstIndex;
    for (int i = 0; i < buckets.length; i++) {
      target[offset + i] += buckets[i];
    }
  }

  boolean hasHistogram() {
    return buckets.length > 0;
  }

  /** The array itself, which the caller must not change. */
  long[] denseBuckets() {
    return buckets;
  }

  private void requireHistogram() {
    if (count > 0 && !hasHistogram()) {
      throw new IllegalStateException("only distributions and timers keep a histogram");
    }
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Summary other
        && count == other.count
        && sumHigh == other.sumHigh
        && sumLow == other.sumLow
        && min == other.min
        && max == other.max
        && Arrays.equals(buckets, other.buckets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(count, sumHigh, sumLow, min, max, Arrays.hashCode(buckets));
  }

  @Override
  public String toString() {
    return "Summary[count=" + count + ", sum=" + wideSum() + ", min=" + min + ", max=" + max + "]";
  }
}
