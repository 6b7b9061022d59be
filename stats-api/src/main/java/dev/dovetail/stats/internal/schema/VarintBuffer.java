package dev.dovetail.stats.internal.schema;

import java.util.Arrays;

/** Bytes that grow, for one thread. The JDK's stream would lock for each. */
public final class VarintBuffer {
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = new byte[1024];
  private int size;

  /** Adds a number as an unsigned base-128 varint. */
  public void unsigned(long number) {
    reserve(LONGEST_NUMBER);
    long rest = number;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  public void append(byte[] more) {
    reserve(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
    }
  }
}
