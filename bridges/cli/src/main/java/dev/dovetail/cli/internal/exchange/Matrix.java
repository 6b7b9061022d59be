package dev.dovetail.cli.internal.exchange;

import java.util.Arrays;
import java.util.stream.Collectors;

/** How many bytes each rank sends to each in one call. A row is a sender. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record Matrix(long[][] cells) {

  /** Every rank sends the same to every other. */
  static Matrix uniform(int ranks, long bytes) {
    long[][] cells = new long[ranks][ranks];
    for (int rank = 0; rank < ranks; rank++) {
      Arrays.fill(cells[rank], bytes);
      cells[rank][rank] = 0;
    }
    return new Matrix(cells);
  }

  /** Reads what {@link #toString} wrote. */
  static Matrix decode(String text) {
    return new Matrix(
        text.lines()
            .map(line -> Arrays.stream(line.split(" ", -1)).mapToLong(Long::parseLong).toArray())
            .toArray(long[][]::new));
  }

  int ranks() {
    return cells.length;
  }

  long[] sentBy(int rank) {
    return cells[rank].clone();
  }

  long[] receivedBy(int rank) {
    return Arrays.stream(cells).mapToLong(row -> row[rank]).toArray();
  }

  long largestCell() {
    return Arrays.stream(cells).flatMapToLong(Arrays::stream).max().orElse(0);
  }

  @Override
  public String toString() {
    return Arrays.stream(cells)
        .map(row -> Arrays.stream(row).mapToObj(Long::toString).collect(Collectors.joining(" ")))
        .collect(Collectors.joining("\n"));
  }
}
