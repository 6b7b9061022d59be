package dev.dovetail.stats;

import java.util.Arrays;

/** A mutable summary of values that are not negative. One thread at a time may use it. */
class Accumulator {
  private final long[] buckets;
  private long count;
  private long sumHigh;
  private long sumLow;
  private long min = Long.MAX_VALUE;
  private long max;

  Accumulator(boolean histogram) {
    buckets = histogram ? new long[Buckets.COUNT] : Summary.NO_BUCKETS;
  }

  final void add(long value) {
    count++;
    addToSum(value);
    min = Math.min(min, value);
    max = Math.max(max, value);
    if (buckets.length > 0) {
      buckets[Buckets.index(value)]++;
    }
  }

  /** Adds the values from index {@code from} up to, but not including, {@code to}. */
  final void addAll(long[] values, int from, int to) {
    long[] histogram = buckets;
    long least = min;
    long most = max;
    long sum = 0;
    for (int i = from; i < to; i++) {
      long value = values[i];
      sum += value;
      // Branches, not Math.min: a new extreme is rare, and the compiler learns that.
      if (value < least) {
        least = value;
      }
      if (value > most) {
        most = value;
      }
      if (histogram.length > 0) {
        histogram[Buckets.index(value)]++;
      }
    }
    if (Long.numberOfLeadingZeros(most) > 32 - Integer.numberOfLeadingZeros(to - from)) {
      addToSum(sum);
    } else {
      // Values this large may have wrapped the plain sum.
      for (int i = from; i < to; i++) {
        addToSum(values[i]);
      }
    }
    count += to - from;
    min = least;
    max = most;
  }

  private void addToSum(long value) {
    long low = sumLow + value;
    sumHigh += low >>> 63;
    sumLow = low & Long.MAX_VALUE;
  }

  /** Returns what was added, and starts anew. */
  final Summary take() {
    if (count == 0) {
      return Summary.EMPTY;
    }
    int first = buckets.length > 0 ? Buckets.index(min) : 0;
    int end = buckets.length > 0 ? Buckets.index(max) + 1 : 0;
    long[] occupied = end > 0 ? Arrays.copyOfRange(buckets, first, end) : Summary.NO_BUCKETS;
    Summary taken = new Summary(count, sumHigh, sumLow, min, max, occupied);
    Arrays.fill(buckets, first, end, 0);
    count = 0;
    sumHigh = 0;
    sumLow = 0;
    min = Long.MAX_VALUE;
    max = 0;
    return taken;
  }
}
