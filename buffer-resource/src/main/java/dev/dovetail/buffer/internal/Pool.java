package dev.dovetail.buffer.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Idle direct buffers by size class, newest first. Guarded by the ledger. */
final class Pool {
  private final Shelf[] shelves = new Shelf[SizeClass.COUNT];
  private long bytes;
  private long count;
  private long ticks;

  private static final class Shelf {
    final ArrayDeque<NativeMemory> idle = new ArrayDeque<>(0);
    long lastUse;
  }

  Pool() {
    for (int i = 0; i < shelves.length; i++) {
      shelves[i] = new Shelf();
    }
  }

  long bytes() {
    return bytes;
  }

  long count() {
    return count;
  }

  @Nullable NativeMemory pop(int sizeClass) {
    NativeMemory buffer = shelves[sizeClass].idle.pollLast();
    if (buffer != null) {
      bytes -= SizeClass.bytes(sizeClass);
      count--;
    }
    return buffer;
  }

  void push(int sizeClass, NativeMemory buffer) {
    Shelf shelf = shelves[sizeClass];
    shelf.idle.addLast(buffer);
    shelf.lastUse = ++ticks;
    bytes += SizeClass.bytes(sizeClass);
    count++;
  }

  /** Removes buffers, of the stalest sizes first, for the caller to free outside the lock. */
  List<NativeMemory> shrinkTo(long maxBytes, long maxCount) {
    if (!exceeds(maxBytes, maxCount)) {
      return List.of();
    }
    List<NativeMemory> evicted = new ArrayList<>();
    while (exceeds(maxBytes, maxCount)) {
      int stalest = stalest();
      ArrayDeque<NativeMemory> idle = shelves[stalest].idle;
      while (!idle.isEmpty() && exceeds(maxBytes, maxCount)) {
        evicted.add(idle.removeFirst());
        bytes -= SizeClass.bytes(stalest);
        count--;
      }
    }
    return evicted;
  }

  private boolean exceeds(long maxBytes, long maxCount) {
    return count > 0 && (bytes > maxBytes || count > maxCount);
  }

  private int stalest() {
    int stalest = -1;
    for (int i = 0; i < shelves.length; i++) {
      if (!shelves[i].idle.isEmpty()
          && (stalest < 0 || shelves[i].lastUse < shelves[stalest].lastUse)) {
        stalest = i;
      }
    }
    return stalest;
  }
}
