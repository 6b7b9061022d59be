package dev.dovetail.arrow.internal.placement;

import dev.dovetail.arrow.internal.column.ColumnHash;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.RowPlacement;

/** Places rows by the hash of their keys. */
public record HashPlacement(int partitions, long seed) implements RowPlacement {
  /** Returns a text that is equal for equal seeds. */
  public String rule() {
    return "hash " + seed;
  }

  @Override
  public void place(KeyRun run, int[] targets, int offset) {
    long[] hashes = run.hashes();
    for (int i = 0; i < run.rows(); i++) {
      targets[offset + i] = ColumnHash.partition(hashes[i], seed, partitions);
    }
  }
}
