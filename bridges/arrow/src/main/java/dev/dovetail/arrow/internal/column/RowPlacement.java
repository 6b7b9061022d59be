package dev.dovetail.arrow.internal.column;

/** Chooses the partitions of rows. Any thread may call it. */
public interface RowPlacement {
  /** Writes the partition of each row of a run, from an offset on. */
  void place(KeyRun run, int[] partitions, int offset);

  /** Returns the most partitions that one row goes to. */
  default int mostCopies() {
    return 1;
  }

  /** If that is over 1: writes to how many each row goes, counting on from its own and wrapping. */
  default void countCopies(KeyRun run, int[] copies, int offset) {}
}
