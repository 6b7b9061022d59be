package dev.dovetail.buffer.internal;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One tier's waiters in order of arrival. Each call takes constant time. Guarded by the ledger. */
final class WaitQueue {
  private final Set<Waiter> waiters = new LinkedHashSet<>();
  private long bytes;

  /** The largest try that was refused since the tier last got memory. */
  long refused;

  void add(Waiter waiter) {
    waiters.add(waiter);
    bytes += waiter.bytes;
  }

  boolean remove(Waiter waiter) {
    boolean removed = waiters.remove(waiter);
    if (removed) {
      bytes -= waiter.bytes;
    }
    return removed;
  }

  @Nullable Waiter first() {
    return waiters.isEmpty() ? null : waiters.iterator().next();
  }

  boolean isEmpty() {
    return waiters.isEmpty();
  }

  /** What the waiters ask for together. */
  long bytes() {
    return bytes;
  }
}
