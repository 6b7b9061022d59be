package dev.dovetail.engine.internal.telemetry.profiler;

import dev.dovetail.profile.internal.trace.TraceEvent;
import java.util.ArrayList;
import java.util.List;

/** The latest spans of a rank's trace; a new one replaces the oldest. Not thread-safe. */
final class EventRing {
  static final int CAPACITY = 4096;
  private static final int NUMBERS = 6;

  private final String[] texts;
  private final long[] numbers;
  private long written;

  EventRing() {
    this(new String[2 * CAPACITY], new long[NUMBERS * CAPACITY], 0);
  }

  private EventRing(String[] texts, long[] numbers, long written) {
    this.texts = texts;
    this.numbers = numbers;
    this.written = written;
  }

  /**
   * Takes the fields of an {@link TraceEvent}, and returns whether an older one was dropped for it.
   */
  boolean add(
      String category,
      String name,
      long start,
      long nanos,
      long waitingNanos,
      int lastPeer,
      long sentBytes,
      boolean failed) {
    int slot = (int) (written++ % CAPACITY);
    texts[2 * slot] = category;
    texts[2 * slot + 1] = name;
    int at = NUMBERS * slot;
    numbers[at] = start;
    numbers[at + 1] = nanos;
    numbers[at + 2] = waitingNanos;
    numbers[at + 3] = lastPeer;
    numbers[at + 4] = sentBytes;
    numbers[at + 5] = failed ? 1 : 0;
    return written > CAPACITY;
  }

  long dropped() {
    return Math.max(0, written - CAPACITY);
  }

  EventRing copy() {
    return new EventRing(texts.clone(), numbers.clone(), written);
  }

  /** Returns the events in the order in which they were added. */
  List<TraceEvent> events() {
    List<TraceEvent> events = new ArrayList<>();
    for (long i = dropped(); i < written; i++) {
      int slot = (int) (i % CAPACITY);
      int at = NUMBERS * slot;
      events.add(
          new TraceEvent(
              texts[2 * slot],
              texts[2 * slot + 1],
              numbers[at],
              numbers[at + 1],
              numbers[at + 2],
              (int) numbers[at + 3],
              numbers[at + 4],
              numbers[at + 5] != 0));
    }
    return events;
  }
}
