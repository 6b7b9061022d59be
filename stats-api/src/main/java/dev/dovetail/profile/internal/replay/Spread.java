package dev.dovetail.profile.internal.replay;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** How one figure is spread over the ranks. */
final class Spread {
  private static final double ALIKE = 0.85;

  final long mean;
  final long most;
  final int largestRank;
  private final long low;
  private final long high;

  Spread(int ranks, IntToLongFunction figure) {
    long[] values = new long[ranks];
    double sum = 0;
    int largest = 0;
    boolean equal = true;
    for (int rank = 0; rank < ranks; rank++) {
      values[rank] = figure.applyAsLong(rank);
      sum += (double) values[rank];
      largest = values[rank] > values[largest] ? rank : largest;
      equal &= values[rank] == values[0];
    }
    mean = (long) (sum / ranks);
    most = values[largest];
    largestRank = largest;
    if (!equal) {
      Arrays.sort(values);
    }
    int middle = Math.max(0, ranks - 2) / 2;
    high = values[Math.min(ranks - 1, middle + 1)];
    // If most ranks are as high as the highest, that is typical, and the others are low.
    low = ranks % 2 == 1 && (double) high >= ALIKE * (double) most ? high : values[middle];
  }

  /** Returns the lower median of all ranks but one that has this value. */
  long typical(long own) {
    return own <= low ? high : low;
  }

  /** Returns what is typical for a rank that is above the others. */
  long typical() {
    return low;
  }
}
