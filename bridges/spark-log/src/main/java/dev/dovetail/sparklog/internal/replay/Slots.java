package dev.dovetail.sparklog.internal.replay;

import java.util.BitSet;

/** The free slots of a replay's executors. The copy of executor e of n has the number n + e. */
final class Slots {
  private final int originals;
  private final int[] free;
  private final BitSet alive = new BitSet();
  private final BitSet withFreeSlot = new BitSet();
  private int nextInTurn;

  Slots(int originals) {
    this.originals = originals;
    this.free = new int[2 * originals];
  }

  void add(int executor, int slots) {
    alive.set(executor);
    free[executor] = slots;
    withFreeSlot.set(executor, slots > 0);
  }

  void remove(int executor) {
    alive.clear(executor);
    withFreeSlot.clear(executor);
  }

  int aliveCount() {
    return alive.cardinality();
  }

  boolean anyFree() {
    return !withFreeSlot.isEmpty();
  }

  /** Returns an executor with a free slot, or -1. Avoided ones count only if no other is alive. */
  int find(int preferred, BitSet avoided) {
    if (withFreeSlot.get(preferred)) {
      return preferred;
    }
    if (!avoided.isEmpty()
        && alive.stream().anyMatch(executor -> !avoided.get(executor % originals))) {
      return withFreeSlot.stream()
          .filter(executor -> !avoided.get(executor % originals))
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
