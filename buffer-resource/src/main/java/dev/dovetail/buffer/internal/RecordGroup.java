package dev.dovetail.buffer.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where up to 4,096 consecutively numbered records are. They lie back to back in one file and move
 * together. An entry takes 4 bytes of heap, or 6 once the group has moved. Guarded by {@link
 * Segments}.
 */
final class RecordGroup {
  static final int CAPACITY = 1 << 12;

  private static final int DISCARDED = Integer.MIN_VALUE;

  /** The place of one live record in the group's file. */
  record Extent(int entry, long offset, long bytes) {}

  Segment segment;
  long liveBytes;

  private final long firstNumber;
  private long offset;
  private long bytes;
  private int count;

  /** Each entry's distance from {@link #offset}, and in the sign bit whether it was discarded. */
  private int[] starts = new int[4];

  /** Each entry's number less {@link #firstNumber}. Null while that is the entry's index. */
  private short @Nullable [] numbers;

  RecordGroup(long firstNumber, Segment segment, long offset) {
    this.firstNumber = firstNumber;
    this.segment = segment;
    this.offset = offset;
  }

  static long keyOf(long number) {
    return number / CAPACITY;
  }

  /** Adds the record with the next number, which follows the last in the file. */
  void add(long recordBytes) {
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count++] = Math.toIntExact(bytes);
    bytes += recordBytes;
    liveBytes += recordBytes;
  }

  /** The entry of a live record, or a negative value. */
  int find(long number) {
    int relative = (int) (number - firstNumber);
    int entry = numbers == null ? relative : Arrays.binarySearch(numbers, (short) relative);
    return entry >= 0 && entry < count && starts[entry] >= 0 ? entry : -1;
  }

  long offsetOf(int entry) {
    return offset + start(entry);
  }

  /** Returns the record's size. */
  long discard(int entry) {
    starts[entry] |= DISCARDED;
    liveBytes -= size(entry);
    return size(entry);
  }

  List<Extent> liveExtents() {
    List<Extent> live = new ArrayList<>();
    for (int entry = 0; entry < count; entry++) {
      if (starts[entry] >= 0) {
        live.add(new Extent(entry, offsetOf(entry), size(entry)));
      }
    }
    return live;
  }

  /** Keeps only the copied entries. Those that were discarded during the copy stay discarded. */
  void relocate(List<Extent> copied, Segment target, long targetOffset) {
    int[] newStarts = new int[copied.size()];
    short[] newNumbers = new short[copied.size()];
    long next = 0;
    for (int i = 0; i < newStarts.length; i++) {
      int entry = copied.get(i).entry();
      newStarts[i] = (int) next | (starts[entry] & DISCARDED);
      newNumbers[i] = numbers == null ? (short) entry : numbers[entry];
      next += copied.get(i).bytes();
    }
    starts = newStarts;
    numbers = newNumbers;
    count = newStarts.length;
    bytes = next;
    segment = target;
    offset = targetOffset;
  }

  private long start(int entry) {
    return entry == count ? bytes : starts[entry] & ~DISCARDED;
  }

  private long size(int entry) {
    return start(entry + 1) - start(entry);
  }
}
