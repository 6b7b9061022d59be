package dev.dovetail.arrow.internal.placement;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.KeyOrder;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.RowPlacement;
import java.util.Arrays;
import java.util.List;

/**
 * Places a row in the partition whose number is that of the boundaries at or below its keys.
 *
 * <p>Most rows are decided by one word: the first key if that is a number, and otherwise the eight
 * bytes of the encoding after those that all boundaries share.
 */
public final class RangePlacement implements RowPlacement {
  private final List<KeyOrder.Direction> directions;
  private final byte[][] boundaries;
  private final int longest;

  /** The boundaries whose first key is not null begin and end here. */
  private final int firstValue;

  private final int endValue;

  /** The bytes that those begin with. */
  private final int shared;

  /** Of each of those: the word after its first byte, and the word after the shared bytes. */
  private final long[] firstWords;

  private final long[] laterWords;

  /** Takes encoded keys in ascending order. */
  public RangePlacement(List<KeyOrder.Direction> directions, List<byte[]> boundaries) {
    this.directions = directions;
    this.boundaries = boundaries.toArray(byte[][]::new);
    longest = boundaries.stream().mapToInt(key -> key.length).max().orElse(1);
    firstValue = (int) boundaries.stream().filter(key -> key[0] < KeyOrder.VALUE).count();
    endValue = (int) boundaries.stream().filter(key -> key[0] <= KeyOrder.VALUE).count();
    List<byte[]> values = boundaries.subList(firstValue, endValue);
    shared =
        values.isEmpty()
            ? 0
            : Math.max(1, Arrays.mismatch(values.get(0), values.get(values.size() - 1)));
    firstWords = words(values, 1);
    laterWords = words(values, shared);
  }

  private static long[] words(List<byte[]> keys, int at) {
    return keys.stream()
        .mapToLong(key -> KeyOrder.word(Arrays.copyOf(key, at + Long.BYTES), at))
        .toArray();
  }

  @Override
  public void place(KeyRun run, int[] targets, int offset) {
    KeyOrder order = new KeyOrder(run.columns, directions, longest);
    Column first = run.columns.get(0);
    if (!KeyOrder.hasWords(first) || firstWords.length == 0) {
      for (int i = 0; i < run.rows(); i++) {
        targets[offset + i] = byEncoding(order, run.from() + i);
      }
      return;
    }
    long[] words = new long[run.rows()];
    KeyOrder.words(first, run.from(), run.rows(), words);
    long flip = directions.get(0).descending() ? -1 : 0;
    for (int i = 0; i < words.length; i++) {
      long word = words[i] ^ flip;
      int upTo = countUpTo(firstWords, word);
      boolean tie = firstWords[Math.max(0, upTo - 1)] == word && directions.size() > 1;
      targets[offset + i] =
          tie || first.isNull(run.from() + i)
              ? byEncoding(order, run.from() + i)
              : firstValue + upTo;
    }
  }

  private int byEncoding(KeyOrder order, int row) {
    int length = order.encode(row);
    byte[] key = order.bytes;
    if (key[0] != KeyOrder.VALUE || laterWords.length == 0) {
      return search(key, length, 0, boundaries.length);
    }
    int side =
        shared == 1
            ? 0
            : Arrays.compareUnsigned(
                key, 0, Math.min(length, shared), boundaries[firstValue], 0, shared);
    if (side != 0) {
      return side < 0 ? firstValue : endValue;
    }
    long word = KeyOrder.word(key, shared);
    int upTo = countUpTo(laterWords, word);
    return laterWords[Math.max(0, upTo - 1)] == word
        ? search(key, length, firstValue, firstValue + upTo)
        : firstValue + upTo;
  }

  private int search(byte[] key, int length, int from, int to) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (Arrays.compareUnsigned(boundaries[middle], 0, boundaries[middle].length, key, 0, length)
          <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Uses arithmetic for each comparison, since a branch on random keys is mispredicted. */
  private static int countUpTo(long[] sorted, long word) {
    int base = 0;
    for (int left = sorted.length; left > 1; left -= left >>> 1) {
      base += (left >>> 1) & ~below(word, sorted[base + (left >>> 1)]);
    }
    return base + 1 + below(word, sorted[base]);
  }

  /** Returns -1 if a is less than b, and otherwise 0. */
  private static int below(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >> 63);
  }
}
