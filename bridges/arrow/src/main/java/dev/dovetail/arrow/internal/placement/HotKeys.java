package dev.dovetail.arrow.internal.placement;

import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.RowPlacement;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * The keys of a skewed join that each have several partitions: that of their hash, and those after
 * it. Immutable. Two keys with one hash are treated alike on both sides, so the join stays right.
 */
public final class HotKeys {
  /** A key is cut into pieces of at most this share of a mean partition, if there are enough. */
  private static final double MAX_PIECE_SHARE = 0.1;

  private static final int MAX_WIDTH = 1024;

  private final HashPlacement plain;
  private final long[] hashes;

  /** The partitions of the key in each slot; 0 marks a free one. */
  private final int[] widths;

  /** Takes each heavy key's share of the rows, by its hash. */
  public HotKeys(HashPlacement plain, Map<Long, Double> shares) {
    this.plain = plain;
    hashes = new long[16 * Integer.highestOneBit(Math.max(4, shares.size()))];
    widths = new int[hashes.length];
    new TreeMap<>(shares)
        .forEach(
            (hash, share) -> {
              int slot = find(hash);
              hashes[slot] = hash;
              widths[slot] =
                  (int)
                      Math.min(
                          Math.min(MAX_WIDTH, plain.partitions()),
                          Math.ceil(share * plain.partitions() / MAX_PIECE_SHARE));
            });
  }

  /** Returns a placement that sends each hot key's rows to its partitions round-robin. */
  public RowPlacement spreading(int firstTurn) {
    AtomicIntegerArray turns =
        new AtomicIntegerArray(IntStream.generate(() -> firstTurn).limit(widths.length).toArray());
    return (run, targets, offset) -> {
      plain.place(run, targets, offset);
      long[] keys = run.hashes();
      for (int i = 0; i < run.rows(); i++) {
        int slot = find(keys[i]);
        if (widths[slot] > 1) {
          // Threads that race only repeat a turn.
          int turn = turns.getPlain(slot) % widths[slot];
          turns.setPlain(slot, turn + 1);
          targets[offset + i] = (targets[offset + i] + turn) % plain.partitions();
        }
      }
    };
  }

  /** Returns a placement that sends each hot key's rows to all its partitions. */
  public RowPlacement repeating() {
    int most = Math.max(1, Arrays.stream(widths).max().orElseThrow());
    return new RowPlacement() {
      @Override
      public void place(KeyRun run, int[] targets, int offset) {
        plain.place(run, targets, offset);
      }

      @Override
      public int mostCopies() {
        return most;
      }

      @Override
      public void countCopies(KeyRun run, int[] copies, int offset) {
        long[] keys = run.hashes();
        for (int i = 0; i < run.rows(); i++) {
          copies[offset + i] = Math.max(1, widths[find(keys[i])]);
        }
      }
    };
  }

  /** Returns a text that is equal for equal keys and widths. */
  public String fingerprint() {
    return Arrays.hashCode(hashes) + "/" + Arrays.hashCode(widths);
  }

  private int find(long hash) {
    int slot = (int) hash & (hashes.length - 1);
    while (widths[slot] != 0 && hashes[slot] != hash) {
      slot = (slot + 1) & (hashes.length - 1);
    }
    return slot;
  }
}
