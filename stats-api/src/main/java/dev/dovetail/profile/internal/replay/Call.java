package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call as all ranks made it. Arrays are by rank, and hold -1 where a rank has no such row. */
final class Call {
  final int operation;
  final int[] rows;

  /** The step that ends at each rank's open, finish and await. */
  final int[][] steps;

  /** Whether every rank finished it and saw it succeed. */
  boolean complete;

  /** Its place among the calls of its operation. */
  final int number;

  /** A typical rank's {@link CallRow#USUAL_TRANSIT}; negative until it is known. */
  long usualTransit = -1;

  /** Where the bytes were, once that is asked. */
  private @Nullable Loads loads;

  Call(int operation, int number, int ranks) {
    this.number = number;
    this.operation = operation;
    this.rows = new int[ranks];
    Arrays.fill(rows, -1);
    this.steps = new int[][] {rows.clone(), rows.clone(), rows.clone()};
  }

  /** Returns the bytes of a complete call. */
  Loads loads(List<RankTrace> ranks) {
    if (loads == null) {
      loads = new Loads(column(ranks, CallRow.SENT), column(ranks, CallRow.RECEIVED));
    }
    return loads;
  }

  /** Returns one figure of a complete call on every rank. */
  Spread column(List<RankTrace> ranks, int column) {
    return new Spread(ranks.size(), rank -> ranks.get(rank).calls.get(rows[rank], column));
  }

  record Loads(Spread sent, Spread received) {}
}
