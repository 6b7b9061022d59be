package dev.dovetail.sparklog.internal.replay;

import java.util.BitSet;

/** The free slots of a replay's executors. */
final class Slots {

  private final int[] free;
  private final BitSet alive = new BitSet();
  private final BitSet withFreeSlot = new BitSet();
  private int nextInTurn;
  private int toCome;

  Slots(int executors) {
    free = new int[executors];
  }

  /** Announces an executor that will be added. */
  void expect() {
    toCome++;
  }

  void add(int executor, int slots) {
    toCome--;
    alive.set(executor);
    free[executor] = slots;
    withFreeSlot.set(executor, slots > 0);
  }

  /** Keeps the last executor, which in a slower replay would not have been idle. */
  void remove(int executor) {
    if (toCome + alive.cardinality() > 1) {
      alive.clear(executor);
      withFreeSlot.clear(executor);
    }
  }

  boolean anyFree() {
    return !withFreeSlot.isEmpty();
  }

  /** Returns an executor with a free slot, or -1. Avoided ones count only if no other can come. */
  int find(int preferred, BitSet avoided) {
    if (withFreeSlot.get(preferred)) {
      return preferred;
    }
    if (!avoided.isEmpty()
        && (toCome > 0 || alive.stream().anyMatch(executor -> !avoided.get(executor)))) {
      return withFreeSlot.stream()
          .filter(executor -> !avoided.get(executor))
          .findFirst()
          .orElse(-1);
    }
    int found = withFreeSlot.nextSetBit(nextInTurn);
    return found >= 0 ? found : withFreeSlot.nextSetBit(0);
  }

  void take(int executor) {
    withFreeSlot.set(executor, --free[executor] > 0);
    nextInTurn = executor + 1;
  }

  void release(int executor) {
    free[executor]++;
    withFreeSlot.set(executor, alive.get(executor));
  }
}
