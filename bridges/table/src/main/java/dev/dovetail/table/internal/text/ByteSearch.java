package dev.dovetail.table.internal.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. A mask has the top bit set in each byte that matched. */
final class ByteSearch {
  static final long TOP_BITS = 0x8080808080808080L;
  static final long QUOTES = repeat('"');
  static final long LINE_FEEDS = repeat('\n');
  static final long RETURNS = repeat('\r');

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteSearch() {}

  static long get(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  static void set(byte[] bytes, int index, long word) {
    LONGS.set(bytes, index, word);
  }

  static long repeat(int b) {
    return (b & 0xffL) * 0x0101010101010101L;
  }

  /** Returns the mask of the bytes in which the word and the pattern agree. */
  static long match(long word, long pattern) {
    long difference = word ^ pattern;
    return ~(((difference & ~TOP_BITS) + ~TOP_BITS) | difference) & TOP_BITS;
  }

  /** Returns the position in its word of a mask's first byte. */
  static int first(long mask) {
    return Long.numberOfTrailingZeros(mask) >>> 3;
  }

  /** Returns the first index that holds a byte of one of the patterns, or {@code to}. */
  static int find(byte[] bytes, int from, int to, long a, long b, long c) {
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long word = get(bytes, i);
      long mask = match(word, a) | match(word, b) | match(word, c);
      if (mask != 0) {
        return i + first(mask);
      }
    }
    while (i < to && bytes[i] != (byte) a && bytes[i] != (byte) b && bytes[i] != (byte) c) {
      i++;
    }
    return i;
  }

  static boolean ascii(byte[] bytes, int from, int to) {
    long seen = 0;
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      seen |= get(bytes, i);
    }
    for (; i < to; i++) {
      seen |= bytes[i];
    }
    return (seen & TOP_BITS) == 0;
  }
}
