package dev.dovetail.profile.internal.replay;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * Finds how much longer than its peers each rank took in each step, and tells that from noise.
 *
 * <p>The steps that end at one point of one operation form a series for each rank. A cumulative sum
 * finds the ranges in which a series stands out from the noise, whose scale comes from the changes
 * between neighbours. A range that is long or large counts. Scattered ones count only on a rank
 * that has clearly more of them than its peers, since a busy host scatters them over all.
 */
final class Excess {
  private static final double LEAST_NOISE_NANOS = 20_000;
  private static final double LEAST_NOISE_SHARE = 0.01;

  /** With too few steps to measure the noise, it is taken to be at most this share of a step. */
  private static final double ASSUMED_NOISE_SHARE = 0.02;

  private static final int FEW_STEPS = 6;
  private static final int MAX_SAMPLES = 4096;

  /** In units of the noise: what each step is allowed, and the sum at which a range stands out. */
  private static final double ALLOWANCE = 0.5;

  private static final double ALARM = 8;
  private static final int LONG_RANGE = 8;
  private static final double LARGE_SHARE = 0.04;

  /** The same step on every rank. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Slot(int[] steps, double weight) {}

  /** By rank and step: the figure, what is typical, and the excess that is no noise. */
  final long[][] values;

  final long[][] typical;
  final long[][] lasting;

  private final long[][] scattered;
  private final double[] scatteredNanos;
  private final double largeNanos;

  Excess(long[][] values, Collection<List<Slot>> series, double runNanos) {
    this.values = values;
    this.typical = Arrays.stream(values).map(long[]::clone).toArray(long[][]::new);
    this.lasting = Arrays.stream(values).map(row -> new long[row.length]).toArray(long[][]::new);
    this.scattered = Arrays.stream(values).map(row -> new long[row.length]).toArray(long[][]::new);
    this.scatteredNanos = new double[values.length];
    this.largeNanos = LARGE_SHARE * runNanos;
    series.forEach(this::examine);
    Spread spread = new Spread(values.length, rank -> (long) scatteredNanos[rank]);
    for (int rank = 0; rank < values.length; rank++) {
      if (scatteredNanos[rank] > 3.0 * (double) spread.typical((long) scatteredNanos[rank])) {
        for (int step = 0; step < lasting[rank].length; step++) {
          lasting[rank][step] += scattered[rank][step];
        }
      }
    }
  }

  private void examine(List<Slot> series) {
    double usual = 0;
    boolean any = false;
    for (Slot slot : series) {
      Spread spread = new Spread(values.length, rank -> values[rank][slot.steps[rank]]);
      usual += (double) spread.typical() / series.size();
      any |= spread.most > 0;
      for (int rank = 0; spread.most > 0 && rank < values.length; rank++) {
        typical[rank][slot.steps[rank]] = spread.typical(values[rank][slot.steps[rank]]);
      }
    }
    double noise = any ? noise(series, usual) : 0;
    for (int rank = 0; any && rank < values.length; rank++) {
      findRanges(series, rank, noise);
    }
  }

  private long difference(Slot slot, int rank) {
    return values[rank][slot.steps[rank]] - typical[rank][slot.steps[rank]];
  }

  private double noise(List<Slot> series, double usual) {
    long pairs = (series.size() - 1L) * values.length;
    long[] changes = new long[(int) Math.min(MAX_SAMPLES, pairs)];
    for (int i = 0; i < changes.length; i++) {
      long pair = i * pairs / changes.length;
      int rank = (int) (pair / (series.size() - 1));
      int at = (int) (pair % (series.size() - 1));
      changes[i] =
          Math.abs(difference(series.get(at + 1), rank) - difference(series.get(at), rank));
    }
    Arrays.sort(changes);
    // The median change of normal noise is about its standard deviation.
    double measured = changes.length == 0 ? usual : (double) changes[changes.length / 2];
    double noise =
        series.size() < FEW_STEPS ? Math.min(measured, ASSUMED_NOISE_SHARE * usual) : measured;
    return Math.max(noise, Math.max(LEAST_NOISE_NANOS, LEAST_NOISE_SHARE * usual));
  }

  private void findRanges(List<Slot> series, int rank, double noise) {
    double sum = 0;
    double peak = 0;
    int first = 0;
    int last = 0;
    for (int i = 0; i <= series.size(); i++) {
      sum =
          i == series.size()
              ? 0
              : sum + (double) difference(series.get(i), rank) - ALLOWANCE * noise;
      if (sum > peak) {
        peak = sum;
        last = i;
      } else if (sum <= 0 || peak - sum > ALARM * noise / 2) {
        if (peak > ALARM * noise) {
          markRange(series.subList(first, last + 1), rank, noise);
        }
        sum = peak = 0;
        first = i + 1;
      }
    }
  }

  private void markRange(List<Slot> range, int rank, double noise) {
    long[] sorted = range.stream().mapToLong(slot -> difference(slot, rank)).sorted().toArray();
    long shift = sorted[(sorted.length - 1) / 2];
    boolean steady = range.size() >= LONG_RANGE && shift > noise;
    for (Slot slot : range) {
      int step = slot.steps[rank];
      long difference = difference(slot, rank);
      if (steady && (double) Math.abs(difference - shift) < 3 * noise) {
        // Mending takes the shift away, and leaves the noise.
        lasting[rank][step] = Math.min(shift, values[rank][step]);
      } else if (steady || (double) difference >= largeNanos) {
        lasting[rank][step] = Math.max(0, difference);
      } else if (difference > noise) {
        scattered[rank][step] = difference;
        scatteredNanos[rank] += slot.weight * (double) difference;
      }
    }
  }
}
