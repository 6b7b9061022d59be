package dev.dovetail.stats.internal;

import dev.dovetail.stats.Unit;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The inclusive upper bounds of exported histograms: powers of four in the recorded unit, at which
 * the counts are exact. Each unit has fixed ones, so that series never come and go and ranks can be
 * added up.
 */
public final class ExportedBounds {
  private ExportedBounds() {}

  public static List<Long> of(Unit unit) {
    long lowest =
        switch (unit) {
          case COUNT -> 1;
          case BYTES -> 64;
          case NANOSECONDS -> 1024;
        };
    return IntStream.range(0, 16).mapToObj(i -> lowest << (2 * i)).toList();
  }
}
