package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.getShort;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;
import static org.apache.arrow.memory.util.MemoryUtil.putShort;

/** Unchecked access to arrays of bits, integers and bytes. Nothing reads past the bytes named. */
final class RawMemory {
  /** Up to here, moving words beats the call into the JVM's copy routine. */
  private static final int SHORT_COPY_BYTES = 32;

  private RawMemory() {}

  static long bitmapBytes(long bits) {
    return (bits + 7) >>> 3;
  }

  static boolean bit(long bitmap, int index) {
    return (getByte(bitmap + (index >>> 3)) >> (index & 7) & 1) != 0;
  }

  static int countOnes(long bitmap, int bits) {
    int ones = 0;
    int index = 0;
    for (; index <= bits - Long.SIZE; index += Long.SIZE) {
      ones += Long.bitCount(getLong(bitmap + (index >>> 3)));
    }
    for (; index < bits; index++) {
      ones += bit(bitmap, index) ? 1 : 0;
    }
    return ones;
  }

  static long signed(long array, int width, long index) {
    return switch (width) {
      case 8 -> getLong(array + index * 8);
      case 4 -> getInt(array + index * 4);
      case 2 -> getShort(array + index * 2);
      default -> getByte(array + index);
    };
  }

  static long unsigned(long array, int width, long index) {
    return signed(array, width, index) & (-1L >>> (Long.SIZE - Byte.SIZE * width));
  }

  static void put(long array, int width, long index, long value) {
    switch (width) {
      case 8 -> putLong(array + index * 8, value);
      case 4 -> putInt(array + index * 4, (int) value);
      case 2 -> putShort(array + index * 2, (short) value);
      default -> putByte(array + index, (byte) value);
    }
  }

  /** Reads fewer than eight bytes as a little-endian word. */
  static long tail(long address, int bytes) {
    long word = 0;
    for (int i = 0; i < bytes; i++) {
      word |= (getByte(address + i) & 0xFFL) << (Byte.SIZE * i);
    }
    return word;
  }

  static void copy(long from, long to, long bytes) {
    if (bytes > SHORT_COPY_BYTES) {
      copyMemory(from, to, bytes);
    } else if (bytes >= 8) {
      for (int i = 0; i < (int) bytes - 8; i += 8) {
        putLong(to + i, getLong(from + i));
      }
      putLong(to + bytes - 8, getLong(from + bytes - 8));
    } else if (bytes >= 4) {
      putInt(to, getInt(from));
      putInt(to + bytes - 4, getInt(from + bytes - 4));
    } else {
      for (int i = 0; i < (int) bytes; i++) {
        putByte(to + i, getByte(from + i));
      }
    }
  }

  static boolean same(long left, long right, long bytes) {
    long at = 0;
    for (; at + 8 <= bytes; at += 8) {
      if (getLong(left + at) != getLong(right + at)) {
        return false;
      }
    }
    return tail(left + at, (int) (bytes - at)) == tail(right + at, (int) (bytes - at));
  }
}
