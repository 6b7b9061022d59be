package dev.dovetail.arrow.internal.placement;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.KeyOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** An even random sample of rows' encoded sort keys, by Li's Algorithm L. Not thread-safe. */
public final class KeyReservoir {
  /** Keys that agree in so many bytes of their encoding share a partition. */
  private static final int MAX_KEY_BYTES = 256;

  private final List<KeyOrder.Direction> directions;
  private final int capacity;
  private final List<byte[]> keys = new ArrayList<>();
  private final Random random = new Random(1);
  private long rows;
  private long nextSampledRow;
  private double threshold = 1;

  public KeyReservoir(List<KeyOrder.Direction> directions, int capacity) {
    this.directions = directions;
    this.capacity = capacity;
  }

  public void add(Column keyColumns) {
    KeyOrder order = new KeyOrder(keyColumns.children(), directions, MAX_KEY_BYTES);
    for (long end = rows + keyColumns.length(); nextSampledRow < end; nextSampledRow++) {
      byte[] key = Arrays.copyOf(order.bytes, order.encode((int) (nextSampledRow - rows)));
      if (keys.size() < capacity) {
        keys.add(key);
      } else {
        keys.set(random.nextInt(capacity), key);
      }
      if (keys.size() == capacity) {
        threshold *= Math.pow(1 - random.nextDouble(), 1.0 / capacity);
        nextSampledRow += (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-threshold));
      }
    }
    rows += keyColumns.length();
  }

  public long rows() {
    return rows;
  }

  /** Returns this reservoir's part of a sample of so many rows, at even steps through its own. */
  public List<byte[]> share(long allRows) {
    int count =
        (int) Math.min(keys.size(), Math.ceil((double) capacity * rows / Math.max(1, allRows)));
    keys.sort(Arrays::compareUnsigned);
    return IntStream.range(0, count)
        .mapToObj(i -> keys.get((int) ((i + 0.5) * keys.size() / count)))
        .toList();
  }

  /**
   * Cuts a sample into even ranges. A key that fills several ranges ends its own, and what follows
   * it is shared among the rest; so there may be fewer ranges than asked for.
   */
  public static List<byte[]> boundaries(List<byte[]> sample, int partitions) {
    List<byte[]> sorted = sample.stream().sorted(Arrays::compareUnsigned).toList();
    List<byte[]> boundaries = new ArrayList<>();
    for (int start = 0, left = partitions; left > 1 && start < sorted.size(); left--) {
      int aim = start + Math.max(1, (sorted.size() - start) / left);
      if (aim >= sorted.size()) {
        break;
      }
      int before = aim;
      while (before > start && Arrays.equals(sorted.get(before - 1), sorted.get(aim))) {
        before--;
      }
      int after = aim;
      while (after < sorted.size() && Arrays.equals(sorted.get(after), sorted.get(aim))) {
        after++;
      }
      start =
          before > start && (aim - before <= after - aim || after == sorted.size())
              ? before
              : after;
      if (start < sorted.size()) {
        boundaries.add(sorted.get(start));
      }
    }
    return boundaries;
  }
}
