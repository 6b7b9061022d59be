package dev.dovetail.table.internal.row;

import java.io.IOException;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Rows that several ranks read between them. Immutable, so ranks may share one. */
public interface Table {
  /** Returns the column names as the output's header has them. */
  List<String> columns();

  /** Returns the positions of the key columns. */
  List<Integer> keys();

  /** Returns what the user should know about how the input is read, one line each. */
  default List<String> notes() {
    return List.of();
  }

  /**
   * Hands one rank's share of the rows to the sink. The shares of all ranks hold each row once.
   *
   * @param progress told now and then how much of the share is read, from 0 to 1
   * @return a summary that must be checked against the other ranks', for {@link #validate}
   */
  byte[] read(int rank, int ranks, RowSink sink, DoubleConsumer progress)
      throws IOException, InterruptedException;

  /**
   * Checks what {@link #read} returned on every rank.
   *
   * @return further notes for the user
   * @throws TableException if the shares do not fit together
   */
  default List<String> validate(List<byte[]> summaries) throws IOException, InterruptedException {
    return List.of();
  }
}
