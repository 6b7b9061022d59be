package dev.dovetail.buffer.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Grants or queues requests for memory, and tracks the unmet demand. Guarded by the ledger. A
 * method that ends waits returns the wake-ups, for its caller to run outside the lock.
 */
final class Admission {
  private static final List<Tier> LAST_STAGE_FIRST =
      List.of(Tier.SEND, Tier.RECEIVE, Tier.EXTRACT, Tier.USER);

  /** What a spill pass should free, and why. */
  record SpillDemand(long bytes, Trigger trigger) {}

  private final Ledger ledger;
  private final WaitQueue[] queues = {
    new WaitQueue(), new WaitQueue(), new WaitQueue(), new WaitQueue()
  };
  private int waiting;
  private boolean listenerPending;

  /** The size of a user's refused try, or -1. It counts as demand for one spill pass. */
  long userTryBytes = -1;

  /** A spill pass is running and has not yet failed to free memory. */
  boolean spilling;

  Runnable onAvailable = () -> {};

  Admission(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Whether a new request may be charged now. */
  boolean admits(Tier tier, long bytes, @Nullable Account account) {
    return !ledger.closed
        && (bytes == 0
            || ((account == null || account.excess(bytes) == 0)
                && (waiting == 0 || queue(tier).yieldsTo(account, bytes))
                && fits(tier, bytes)));
  }

  void grant(Tier tier, long bytes, @Nullable Account account) {
    ledger.addCredit(bytes, account);
    if (bytes > 0) {
      queue(tier).refused = 0;
    }
  }

  void refuse(Tier tier, long bytes) {
    queue(tier).refused = Math.max(queue(tier).refused, bytes);
    listenerPending = true;
  }

  void clearDemand() {
    for (WaitQueue queue : queues) {
      queue.refused = 0;
    }
  }

  void enqueue(Waiter waiter) {
    queue(waiter.tier).add(waiter);
    waiting++;
  }

  Runnable withdraw(Waiter waiter) {
    if (queue(waiter.tier).remove(waiter)) {
      waiting--;
    }
    return serve(false);
  }

  long queuedBytes(Tier tier) {
    return queue(tier).bytes();
  }

  Runnable freed() {
    ledger.releases++;
    return serve(true);
  }

  /**
   * Grants what now fits. Unless memory was freed, the listener runs only if a refused try fits.
   */
  Runnable serve(boolean freed) {
    if (waiting == 0 && !listenerPending) {
      return () -> {};
    }
    List<Waiter> served = new ArrayList<>(0);
    for (Tier tier : LAST_STAGE_FIRST) {
      WaitQueue waiters = queue(tier);
      Waiter waiter;
      while ((waiter = waiters.first()) != null && fits(tier, waiter.bytes)) {
        waiters.remove(waiter);
        waiting--;
        grant(tier, waiter.headroom ? 0 : waiter.bytes, waiter.account);
        waiter.answered = true;
        served.add(waiter);
      }
    }
    if (listenerPending && (freed || aRefusedTryWouldPass())) {
      listenerPending = false;
      Runnable listener = onAvailable;
      return () -> {
        unpark(served);
        listener.run();
      };
    }
    return () -> unpark(served);
  }

  Runnable failAll(RuntimeException failure) {
    List<Waiter> failed = new ArrayList<>();
    for (WaitQueue queue : queues) {
      Waiter waiter;
      while ((waiter = queue.any()) != null) {
        queue.remove(waiter);
        waiter.failure = failure;
        waiter.answered = true;
        failed.add(waiter);
      }
    }
    waiting = 0;
    Runnable others = serve(false);
    return () -> {
      unpark(failed);
      others.run();
    };
  }

  /** The largest unmet demand and an eighth of the limit more, so that passes are few and large. */
  @Nullable SpillDemand demand() {
    long most = 0;
    Trigger trigger = Trigger.ALLOCATION;
    for (Tier tier : LAST_STAGE_FIRST) {
      long demand = Math.max(queue(tier).refused, queuedBytes(tier));
      boolean userTried = tier == Tier.USER && userTryBytes >= 0;
      if (demand > 0 || userTried) {
        demand =
            Math.min(userTried ? Math.max(demand, userTryBytes) : demand, ledger.ceiling(tier));
        if (demand - ledger.room(tier) > most) {
          most = demand - ledger.room(tier);
          trigger = triggerOf(tier, userTried);
        }
      }
    }
    if (most > 0) {
      return new SpillDemand(most + ledger.limit / 8, trigger);
    }
    if (ledger.buffers > ledger.maxBuffers) {
      long surplus = ledger.buffers - ledger.maxBuffers + ledger.maxBuffers / 8;
      return new SpillDemand(
          surplus * Math.max(1, ledger.used / ledger.buffers), Trigger.BUFFER_COUNT);
    }
    return null;
  }

  /**
   * While spilling makes progress, incoming data may not take what is being freed for users, and
   * the buffer count may not grow past its limit. Neither rule applies while spilling is stalled,
   * so neither can cause a deadlock.
   */
  private boolean fits(Tier tier, long bytes) {
    if (spilling && (tier == Tier.USER || tier == Tier.RECEIVE)) {
      if (ledger.buffers - ledger.maxBuffers > ledger.maxBuffers / 8) {
        return false;
      }
      if (tier == Tier.RECEIVE && (delays(Tier.USER, bytes) || delays(Tier.EXTRACT, bytes))) {
        return false;
      }
    }
    return bytes <= ledger.room(tier);
  }

  private Trigger triggerOf(Tier tier, boolean userTried) {
    Waiter first = queue(tier).first();
    if (first != null) {
      return first.headroom ? Trigger.HEADROOM : tier.trigger;
    }
    // A request in this tier that is neither a user's wait nor a user's try is peers' credit.
    return tier == Tier.USER && !userTried ? Trigger.RECEIVE : tier.trigger;
  }

  private boolean delays(Tier tier, long bytes) {
    Waiter first = queue(tier).first();
    return first != null && bytes > ledger.room(tier) - first.bytes;
  }

  private boolean aRefusedTryWouldPass() {
    for (Tier tier : LAST_STAGE_FIRST) {
      if (queue(tier).refused > 0 && admits(tier, queue(tier).refused, null)) {
        return true;
      }
    }
    return false;
  }

  private WaitQueue queue(Tier tier) {
    return queues[tier.floorsLeftFree];
  }

  private static void unpark(List<Waiter> waiters) {
    for (Waiter waiter : waiters) {
      LockSupport.unpark(waiter.thread);
    }
  }
}
