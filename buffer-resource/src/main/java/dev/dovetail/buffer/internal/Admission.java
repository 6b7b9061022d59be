package dev.dovetail.buffer.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets memory, and knows who went without. Guarded by the ledger. A method that ends
 * waits returns the wake-ups, for its caller to {@link #run} outside the lock.
 */
final class Admission {
  private static final List<Tier> LAST_STAGE_FIRST =
      List.of(Tier.SEND, Tier.RECEIVE, Tier.EXTRACT, Tier.USER);

  /** What a spill pass should free, and why. */
  record Need(long bytes, Trigger trigger) {}

  private static final class Line {
    final WaitQueue waiters = new WaitQueue();

    /** The largest refused try since the last success. */
    long refused;
  }

  private final Ledger ledger;
  private final Line[] lines = {new Line(), new Line(), new Line(), new Line()};
  private int waiting;
  private boolean noticeOwed;

  /** Room that a user tried for and did not wait for, or -1. Good for one pass. */
  long wished = -1;

  /** A pass is under way, and there is no sign yet that it is in vain. */
  boolean spilling;

  Runnable onAvailable = () -> {};

  Admission(Ledger ledger) {
    this.ledger = ledger;
  }

  static void run(@Nullable Runnable wakeUps) {
    if (wakeUps != null) {
      wakeUps.run();
    }
  }

  /** Whether a newcomer may be charged now. */
  boolean admits(Tier tier, long bytes) {
    return !ledger.closed
        && (bytes == 0 || ((waiting == 0 || line(tier).waiters.isEmpty()) && fits(tier, bytes)));
  }

  void grant(Tier tier, long bytes) {
    ledger.addCredit(bytes);
    if (bytes > 0) {
      line(tier).refused = 0;
    }
  }

  void refuse(Tier tier, long bytes) {
    line(tier).refused = Math.max(line(tier).refused, bytes);
    noticeOwed = true;
  }

  void clearDemand() {
    for (Line line : lines) {
      line.refused = 0;
    }
  }

  void enqueue(Waiter waiter) {
    line(waiter.tier).waiters.add(waiter);
    waiting++;
  }

  @Nullable Runnable withdraw(Waiter waiter) {
    if (line(waiter.tier).waiters.remove(waiter)) {
      waiting--;
    }
    return serve(false);
  }

  long queuedBytes(Tier tier) {
    return line(tier).waiters.bytes();
  }

  @Nullable Runnable freed() {
    ledger.releases++;
    return serve(true);
  }

  /** Grants what now fits. Unless memory was freed, a refused try is told only if it would pass. */
  @Nullable Runnable serve(boolean freed) {
    if (waiting == 0 && !noticeOwed) {
      return null;
    }
    List<Waiter> served = new ArrayList<>(0);
    for (Tier tier : LAST_STAGE_FIRST) {
      WaitQueue waiters = line(tier).waiters;
      Waiter waiter;
      while ((waiter = waiters.first()) != null && fits(tier, waiter.bytes)) {
        waiters.remove(waiter);
        waiting--;
        grant(tier, waiter.headroom ? 0 : waiter.bytes);
        waiter.answered = true;
        served.add(waiter);
      }
    }
    if (noticeOwed && (freed || aRefusedTryWouldPass())) {
      noticeOwed = false;
      Runnable notice = onAvailable;
      return () -> {
        unpark(served);
        notice.run();
      };
    }
    return served.isEmpty() ? null : () -> unpark(served);
  }

  Runnable failAll(RuntimeException failure) {
    List<Waiter> failed = new ArrayList<>();
    for (Line line : lines) {
      Waiter waiter;
      while ((waiter = line.waiters.first()) != null) {
        line.waiters.remove(waiter);
        failed.add(waiter);
      }
    }
    waiting = 0;
    for (Waiter waiter : failed) {
      waiter.failure = failure;
      waiter.answered = true;
    }
    Runnable others = serve(false);
    return () -> {
      unpark(failed);
      run(others);
    };
  }

  /** The largest unmet demand and an eighth of the limit more, so that passes are few and large. */
  @Nullable Need need() {
    long most = 0;
    Trigger trigger = Trigger.ALLOCATION;
    for (Tier tier : LAST_STAGE_FIRST) {
      long demand = Math.max(line(tier).refused, queuedBytes(tier));
      boolean wish = tier == Tier.USER && wished >= 0;
      if (demand > 0 || wish) {
        demand = Math.min(wish ? Math.max(demand, wished) : demand, ledger.ceiling(tier));
        if (demand - ledger.room(tier) > most) {
          most = demand - ledger.room(tier);
          trigger = triggerOf(tier, wish);
        }
      }
    }
    if (most > 0) {
      return new Need(most + ledger.limit / 8, trigger);
    }
    if (ledger.buffers > ledger.maxBuffers) {
      long surplus = ledger.buffers - ledger.maxBuffers + ledger.maxBuffers / 8;
      return new Need(surplus * Math.max(1, ledger.used / ledger.buffers), Trigger.BUFFER_COUNT);
    }
    return null;
  }

  /**
   * While spilling is getting somewhere, incoming data may not take what is being freed for users,
   * and nobody may outrun it with tiny buffers. Both brakes come off when it stalls, so neither can
   * cause a deadlock.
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

  private Trigger triggerOf(Tier tier, boolean wish) {
    Waiter first = line(tier).waiters.first();
    if (first != null) {
      return first.headroom ? Trigger.HEADROOM : tier.trigger;
    }
    // Users wait or wish. What else asks in their tier is the credit that peers send against.
    return tier == Tier.USER && !wish ? Trigger.RECEIVE : tier.trigger;
  }

  private boolean delays(Tier tier, long bytes) {
    Waiter first = line(tier).waiters.first();
    return first != null && bytes > ledger.room(tier) - first.bytes;
  }

  private boolean aRefusedTryWouldPass() {
    for (Tier tier : LAST_STAGE_FIRST) {
      if (line(tier).refused > 0 && admits(tier, line(tier).refused)) {
        return true;
      }
    }
    return false;
  }

  private Line line(Tier tier) {
    return lines[tier.floorsLeftFree];
  }

  private static void unpark(List<Waiter> waiters) {
    for (Waiter waiter : waiters) {
      LockSupport.unpark(waiter.thread);
    }
  }
}
