package dev.dovetail.stats;

import java.math.BigInteger;
import java.util.Map;

/** Validates figures that came from outside, and makes a {@link Summary} of them. */
final class SummaryCheck {
  private SummaryCheck() {}

  static Summary checked(long count, BigInteger sum, long min, long max, long[] buckets) {
    require(count >= 0, "the count is negative");
    if (count == 0) {
      require(
          sum.signum() == 0 && min == 0 && max == 0 && buckets.length == 0,
          "there are figures although the count is 0");
      return Summary.EMPTY;
    }
    require(min <= max, "the min is above the max");
    BigInteger others = BigInteger.valueOf(count - 1);
    BigInteger least = BigInteger.valueOf(min);
    BigInteger most = BigInteger.valueOf(max);
    require(
        sum.compareTo(others.multiply(least).add(most)) >= 0
            && sum.compareTo(others.multiply(most).add(least)) <= 0,
        "the sum does not fit the count, min and max");
    if (buckets.length > 0) {
      checkBuckets(count, min, max, buckets);
    }
    long high = sum.shiftRight(63).longValueExact();
    return new Summary(count, high, sum.longValue() & Long.MAX_VALUE, min, max, buckets);
  }

  private static void checkBuckets(long count, long min, long max, long[] buckets) {
    require(
        buckets.length == span(min, max) && buckets[0] > 0 && buckets[buckets.length - 1] > 0,
        "the buckets do not reach from the min to the max");
    long left = count;
    for (long bucket : buckets) {
      require(bucket >= 0 && bucket <= left, "the buckets do not add up to the count");
      left -= bucket;
    }
    require(left == 0, "the buckets do not add up to the count");
  }

  static long[] dense(long min, long max, Map<Long, Long> byUpperBound) {
    if (byUpperBound.isEmpty()) {
      return Summary.NO_BUCKETS;
    }
    long[] buckets = new long[span(min, max)];
    byUpperBound.forEach(
        (bound, count) -> {
          require(
              bound >= 0 && Buckets.upperBound(Buckets.index(bound)) == bound,
              "a bucket has an unknown bound");
          int at = Buckets.index(bound) - Buckets.index(min);
          require(at >= 0 && at < buckets.length, "a bucket lies outside the min and max");
          buckets[at] = count;
        });
    return buckets;
  }

  private static int span(long min, long max) {
    require(min >= 0 && min <= max, "a histogram's min is negative or above its max");
    return Buckets.index(max) - Buckets.index(min) + 1;
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
