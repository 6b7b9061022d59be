package dev.dovetail.buffer.internal;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One tier's waiters. Those of one query are served in order of arrival, and so are those of none.
 * Between queries, the one goes first that would then hold least. A call takes time in proportion
 * to the queries that wait. Guarded by the ledger.
 */
final class WaitQueue {
  private final Map<@Nullable Account, Set<Waiter>> byQuery = new LinkedHashMap<>();
  private long bytes;

  /** The largest try that was refused since the tier last got memory. */
  long refused;

  void add(Waiter waiter) {
    byQuery.computeIfAbsent(root(waiter.account), any -> new LinkedHashSet<>()).add(waiter);
    bytes += waiter.bytes;
  }

  boolean remove(Waiter waiter) {
    Set<Waiter> waiters = byQuery.get(root(waiter.account));
    if (waiters == null || !waiters.remove(waiter)) {
      return false;
    }
    bytes -= waiter.bytes;
    if (waiters.isEmpty()) {
      byQuery.remove(root(waiter.account));
    }
    return true;
  }

  /** Returns the next waiter to serve, skipping those that would pass their query's limit. */
  @Nullable Waiter first() {
    Waiter best = null;
    for (Set<Waiter> waiters : byQuery.values()) {
      Waiter waiter = waiters.iterator().next();
      if ((waiter.account == null || waiter.account.excess(waiter.bytes) == 0)
          && (best == null
              || heldIfGranted(waiter.account, waiter.bytes)
                  < heldIfGranted(best.account, best.bytes))) {
        best = waiter;
      }
    }
    return best;
  }

  /** Returns any waiter, or null if there is none. */
  @Nullable Waiter any() {
    return byQuery.isEmpty() ? null : byQuery.values().iterator().next().iterator().next();
  }

  /** Returns whether a new request may go before the waiters. One of no query never may. */
  boolean yieldsTo(@Nullable Account account, long wanted) {
    Waiter first = first();
    return !byQuery.containsKey(root(account))
        && (first == null
            || (account != null
                && heldIfGranted(account, wanted) < heldIfGranted(first.account, first.bytes)));
  }

  /** What the waiters ask for together. */
  long bytes() {
    return bytes;
  }

  private static long heldIfGranted(@Nullable Account account, long wanted) {
    return wanted + (account == null ? 0 : account.heldByAll());
  }

  private static @Nullable Account root(@Nullable Account account) {
    return account == null ? null : account.root;
  }
}
