package dev.dovetail.table.internal.row;

import java.io.IOException;

/** Takes the rows of one rank's share. */
public interface RowSink {
  /** Takes a row in the output's format, without its line end. The array is only lent. */
  void row(long keyHash, byte[] bytes, int offset, int length)
      throws IOException, InterruptedException;
}
