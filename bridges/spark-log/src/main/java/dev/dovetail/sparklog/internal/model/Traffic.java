package dev.dovetail.sparklog.internal.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The bytes that one stage read of one shuffle.
 *
 * @param writerStage -1 if it is not known
 * @param executors of the rows, which wrote, and of the columns, which read
 * @param estimated whether it is without the sizes of the blocks
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Traffic(int writerStage, List<String> executors, long[][] bytes, boolean estimated) {
  /** Adds up bytes by pair of executors. Not thread-safe. */
  public static final class Builder {
    private static final int MAX_EXECUTORS = 256;
    private static final String OTHERS = "others";

    private final Map<String, Integer> places = new HashMap<>();
    private double[][] cells = new double[0][0];

    /** Executors beyond the limit share one row and one column. */
    public void add(String writer, String reader, double bytes) {
      int row = place(writer);
      int column = place(reader);
      cells[row][column] += bytes;
    }

    public Traffic build(int writerStage, boolean estimated) {
      List<String> executors = places.keySet().stream().sorted(Executor.ID_ORDER).toList();
      int[] order = executors.stream().mapToInt(this::place).toArray();
      long[][] bytes = new long[order.length][];
      Arrays.setAll(
          bytes,
          row ->
              Arrays.stream(order)
                  .mapToLong(column -> Math.round(cells[order[row]][column]))
                  .toArray());
      return new Traffic(writerStage, executors, bytes, estimated);
    }

    private int place(String executor) {
      boolean fits = places.size() < MAX_EXECUTORS || places.containsKey(executor);
      int place = places.computeIfAbsent(fits ? executor : OTHERS, any -> places.size());
      if (place == cells.length) {
        double[][] old = cells;
        int side = Math.max(4, 2 * place);
        cells = new double[side][];
        Arrays.setAll(cells, row -> row < place ? Arrays.copyOf(old[row], side) : new double[side]);
      }
      return place;
    }
  }

  /** Assumes that every reader took from each writer in proportion to what that one wrote. */
  static List<Traffic> estimate(List<ShuffleOutput> inputs, List<Task> readers) {
    double written = (double) inputs.stream().mapToLong(ShuffleOutput::totalBytes).sum();
    Map<String, Long> read = new HashMap<>();
    readers.forEach(
        task -> read.merge(task.executor(), task.metrics().shuffleReadBytes(), Long::sum));
    read.values().removeIf(bytes -> bytes == 0);
    List<Traffic> shuffles = new ArrayList<>();
    for (ShuffleOutput input : written == 0 || read.isEmpty() ? List.<ShuffleOutput>of() : inputs) {
      Builder matrix = new Builder();
      input
          .bytes()
          .forEach(
              (writer, wrote) ->
                  read.forEach(
                      (reader, took) -> matrix.add(writer, reader, wrote / written * took)));
      shuffles.add(matrix.build(input.stage(), true));
    }
    return shuffles;
  }
}
