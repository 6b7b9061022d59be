package dev.dovetail.profile.internal.keys;

import dev.dovetail.profile.internal.format.VarintReader;
import dev.dovetail.profile.internal.format.VarintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the heaviest keys among rows, in fixed space: a Misra-Gries summary of a sample. Keys are
 * told apart by a 64-bit hash. Not thread-safe.
 *
 * <p>The first 32,768 rows all count. From then on one random row stands for a run of rows, which
 * is at most one 16,384th of those so far, so most rows cost a subtraction.
 */
public final class FrequentKeys {
  /** Lighter keys are not reported, since the errors could make up too much of their count. */
  public static final double LEAST_SHARE = 0.005;

  private static final int COUNTERS = 2048;
  private static final int SLOTS = 2 * COUNTERS;
  private static final long EXACT_ROWS = 16_384;

  /** The median of so many counters stands for that of all. */
  private static final int MEDIAN_OF = 63;

  private static final int LONGEST_RUN = 256;
  private static final double STANDARD_ERRORS = 4;

  /** Describes the row that was just offered. It is asked only about keys that may be heavy. */
  public interface Namer {
    Name name(int row);
  }

  /** A key as people read it, and the partition of its rows. */
  public record Name(String text, int partition) {}

  /** A key whose true rows are within {@code errorRows} of {@code rows}. */
  public record Count(long hash, Name name, long rows, long errorRows) {}

  private final SplittableRandom random;
  private long[] hashes = new long[SLOTS];
  private long[] counts = new long[SLOTS];
  private @Nullable Name[] names = new Name[SLOTS];
  private int size;
  private long rows;

  /** The rows that the sample so far stands for. */
  private long sampledRows;

  /** The most by which any count is too low, about a 1,024th of the rows at worst. */
  private long dropped;

  /** The rows of the run that is being sampled, and the position of its chosen row among all. */
  private int run = 1;

  private long chosen;
  private int longestRun = 1;

  /** Summaries that will be merged should have different seeds. */
  public FrequentKeys(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Takes the hashes of some rows' keys. */
  public void add(long[] keys, int count, Namer namer) {
    while (chosen < rows + count) {
      int row = (int) (chosen - rows);
      take(keys[row], row, namer);
    }
    rows += count;
  }

  /**
   * Counts the next row and returns true, unless the sample needs it {@linkplain #add(long, Namer)
   * added}.
   */
  public boolean skip() {
    boolean skipped = chosen != rows;
    rows += skipped ? 1 : 0;
    return skipped;
  }

  /** Takes a row that could not be skipped, which the namer knows as row 0. */
  public void add(long key, Namer namer) {
    rows++;
    take(key, 0, namer);
  }

  private void take(long key, int row, Namer namer) {
    sampledRows += run;
    longestRun = run;
    int slot = count(key, run);
    if (names[slot] == null && counts[slot] * COUNTERS >= sampledRows) {
      names[slot] = namer.name(row);
    }
    run = (int) Math.max(1, Math.min(LONGEST_RUN, sampledRows / EXACT_ROWS));
    chosen = sampledRows + (run == 1 ? 0 : random.nextInt(run));
  }

  private int count(long key, long weight) {
    int slot = find(key);
    if (counts[slot] == 0) {
      if (size == COUNTERS) {
        dropLighterHalf();
        slot = find(key);
      }
      hashes[slot] = key;
      size++;
    }
    counts[slot] += weight;
    return slot;
  }

  private int find(long key) {
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 40) & (SLOTS - 1);
    while (counts[slot] != 0 && hashes[slot] != key) {
      slot = (slot + 1) & (SLOTS - 1);
    }
    return slot;
  }

  private void dropLighterHalf() {
    long[] oldHashes = hashes;
    long[] oldCounts = counts;
    @Nullable Name[] oldNames = names;
    long[] sorted = new long[MEDIAN_OF];
    for (int old = 0, next = 0; next < MEDIAN_OF; old++) {
      sorted[next] = oldCounts[old];
      next += oldCounts[old] == 0 ? 0 : 1;
    }
    Arrays.sort(sorted);
    long median = sorted[MEDIAN_OF / 2];
    dropped += median;
    hashes = new long[SLOTS];
    counts = new long[SLOTS];
    names = new Name[SLOTS];
    size = 0;
    for (int old = 0; old < SLOTS; old++) {
      if (oldCounts[old] > median) {
        names[count(oldHashes[old], oldCounts[old] - median)] = oldNames[old];
      }
    }
  }

  public long rows() {
    return rows;
  }

  /**
   * Returns the keys that have about {@link #LEAST_SHARE} of the rows or more, the heaviest first.
   */
  public List<Count> heaviest() {
    List<Count> heavy = new ArrayList<>();
    for (int slot = 0; slot < SLOTS; slot++) {
      Name name = names[slot];
      long most = counts[slot] + dropped;
      if (name != null && most >= LEAST_SHARE * rows) {
        double sampling = STANDARD_ERRORS * Math.sqrt((longestRun - 1.0) * most);
        heavy.add(
            new Count(
                hashes[slot],
                name,
                Math.min(rows, counts[slot] + dropped / 2),
                (dropped + 1) / 2 + (long) Math.ceil(sampling)));
      }
    }
    heavy.sort(
        Comparator.comparingLong((Count count) -> -count.rows).thenComparingLong(Count::hash));
    return heavy;
  }

  public void writeTo(VarintWriter out) {
    out.number(rows).number(dropped).number(longestRun);
    out.list(
        IntStream.range(0, SLOTS).filter(slot -> counts[slot] > 0).boxed().toList(),
        slot -> {
          out.number(hashes[slot]).number(counts[slot]);
          out.optional(names[slot], name -> out.text(name.text).number(name.partition));
        });
  }

  /** Adds the rows of a summary that was written. No single rows may be added afterwards. */
  public void mergeFrom(VarintReader in) {
    rows += in.number();
    dropped += in.number();
    longestRun = Math.max(longestRun, in.integer());
    for (int left = in.between(0, COUNTERS); left > 0; left--) {
      int slot = count(in.number(), in.number());
      if (in.flag()) {
        names[slot] = new Name(in.text(), in.integer());
      }
    }
  }
}
