package dev.dovetail.buffer.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Idle direct buffers by size class, newest first. Guarded by the ledger. */
final class Pool {
  private final FreeList[] freeLists = new FreeList[SizeClass.COUNT];
  private long bytes;
  private long count;
  private long ticks;

  private static final class FreeList {
    final ArrayDeque<NativeMemory> idle = new ArrayDeque<>(0);
    long lastUse;
  }

  Pool() {
    for (int i = 0; i < freeLists.length; i++) {
      freeLists[i] = new FreeList();
    }
  }

  long bytes() {
    return bytes;
  }

  long count() {
    return count;
  }

  @Nullable NativeMemory pop(int sizeClass) {
    NativeMemory buffer = freeLists[sizeClass].idle.pollLast();
    if (buffer != null) {
      bytes -= SizeClass.bytes(sizeClass);
      count--;
    }
    return buffer;
  }

  void push(int sizeClass, NativeMemory buffer) {
    FreeList list = freeLists[sizeClass];
    list.idle.addLast(buffer);
    list.lastUse = ++ticks;
    bytes += SizeClass.bytes(sizeClass);
    count++;
  }

  /**
   * Removes buffers, of the least recently used sizes first, for the caller to free outside the
   * lock.
   */
  List<NativeMemory> shrinkTo(long maxBytes, long maxCount) {
    if (!exceeds(maxBytes, maxCount)) {
      return Collections.emptyList(); // Its forEach makes no iterator.
    }
    List<NativeMemory> evicted = new ArrayList<>();
    while (exceeds(maxBytes, maxCount)) {
      int oldest = leastRecentlyUsed();
      ArrayDeque<NativeMemory> idle = freeLists[oldest].idle;
      while (!idle.isEmpty() && exceeds(maxBytes, maxCount)) {
        evicted.add(idle.removeFirst());
        bytes -= SizeClass.bytes(oldest);
        count--;
      }
    }
    return List.copyOf(evicted);
  }

  private boolean exceeds(long maxBytes, long maxCount) {
    return count > 0 && (bytes > maxBytes || count > maxCount);
  }

  private int leastRecentlyUsed() {
    int oldest = -1;
    for (int i = 0; i < freeLists.length; i++) {
      if (!freeLists[i].idle.isEmpty()
          && (oldest < 0 || freeLists[i].lastUse < freeLists[oldest].lastUse)) {
        oldest = i;
      }
    }
    return oldest;
  }
}
