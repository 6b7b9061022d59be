package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.Ledger.format;

import dev.dovetail.buffer.MemoryException;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.Quantities;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Charges the ledger for callers that block until there is room. */
final class BlockingCharger {
  static final Runnable NO_CHECK = () -> {};

  private static final long LONGEST_PARK_NANOS = 10_000_000;
  private static final long LONGEST_RECORDED_NANOS = 1_000_000_000;

  private final Map<Waiter, Long> waitingSince = new ConcurrentHashMap<>();
  private final Ledger ledger;
  private final Admission admission;
  private final Spiller spiller;
  private final Platform platform;
  private final Meters meters;
  private final Callbacks callbacks;
  private @Nullable RuntimeException failure;

  BlockingCharger(
      Ledger ledger,
      Admission admission,
      Spiller spiller,
      Platform platform,
      Meters meters,
      Callbacks callbacks) {
    this.ledger = ledger;
    this.admission = admission;
    this.spiller = spiller;
    this.platform = platform;
    this.meters = meters;
    this.callbacks = callbacks;
  }

  /** Charges credit or, for headroom, only waits until it could. */
  void charge(
      Tier tier,
      long bytes,
      @Nullable Account account,
      boolean headroom,
      long timeoutNanos,
      Runnable check)
      throws InterruptedException {
    Waiter waiter;
    synchronized (ledger) {
      if (admission.admits(tier, bytes, account)) {
        admission.grant(tier, headroom ? 0 : bytes, account);
        return;
      }
      checkSatisfiable(tier, bytes, account);
      waiter = new Waiter(tier, bytes, account, headroom, callbacks.spillableFailures());
      admission.enqueue(waiter);
    }
    try {
      await(waiter, timeoutNanos, check);
    } catch (Throwable e) {
      abandon(waiter);
      throw e;
    }
    if (waiter.failure != null) {
      throw waiter.failure;
    }
  }

  void fail(RuntimeException cause) {
    Runnable wakeUps;
    synchronized (ledger) {
      failure = cause;
      wakeUps = admission.failAll(cause);
    }
    wakeUps.run();
  }

  void resume() {
    synchronized (ledger) {
      failure = null;
    }
  }

  static IllegalStateException closed() {
    return new IllegalStateException("the buffer resource is closed");
  }

  private void checkSatisfiable(Tier tier, long bytes, @Nullable Account account) {
    if (ledger.closed) {
      throw closed();
    }
    if (account != null && bytes > account.limit()) {
      throw new MemoryException(
          "%s can never fit the query's memory limit of %s"
              .formatted(format(bytes), format(account.limit())));
    }
    if (bytes > ledger.ceiling(tier)) {
      long enough = bytes + Math.min(ledger.limit - ledger.ceiling(tier), Long.MAX_VALUE - bytes);
      throw new MemoryException(
          ("%s can never fit: a budget of %s has room for at most %s at once; ask for less, or set"
                  + " a memory limit of at least %s bytes")
              .formatted(
                  format(bytes), format(ledger.limit), format(ledger.ceiling(tier)), enough));
    }
    if (failure != null) {
      throw failure;
    }
    if (spiller.isInsidePass()) {
      throw new MemoryException(
          "a Spillable cannot wait for memory: " + ledger.describeUsage(tier));
    }
  }

  /** Returns how long the thread that has waited longest has, or 0 if none waits. */
  long longestWaitNanos() {
    long now = platform.nanoClock().getAsLong();
    return waitingSince.values().stream().mapToLong(start -> now - start).max().orElse(0);
  }

  private void await(Waiter waiter, long timeoutNanos, Runnable check) throws InterruptedException {
    long start = platform.nanoClock().getAsLong();
    long waited = 0;
    long recorded = 0;
    waitingSince.put(waiter, start);
    try {
      while (!waiter.answered) {
        if (Thread.interrupted()) {
          throw new InterruptedException("interrupted while waiting for memory");
        }
        check.run();
        spiller.spillIfNeeded();
        if (waiter.account != null) {
          waiter.account.spillToFit(waiter.bytes);
        }
        if (waited >= timeoutNanos) {
          expire(waiter, timeoutNanos);
          return;
        }
        platform.pause().accept(Math.min(LONGEST_PARK_NANOS, timeoutNanos - waited));
        long before = waited;
        waited = platform.nanoClock().getAsLong() - start;
        meters.blockedNanos.addAndGet(waited - before);
        meters.onBlocked.accept(waited - before);
        if (waiter.account != null) {
          waiter.account.addWaited(waited - before);
        }
        while (waited - recorded > LONGEST_RECORDED_NANOS) {
          meters.waited(waiter, LONGEST_RECORDED_NANOS);
          recorded += LONGEST_RECORDED_NANOS;
        }
      }
    } finally {
      waitingSince.remove(waiter);
      meters.waited(waiter, waited - recorded);
      meters.waitEnded(waiter, waited);
    }
  }

  /** Throws, unless the answer came at the last moment. */
  private void expire(Waiter waiter, long timeoutNanos) {
    String message;
    synchronized (ledger) {
      if (waiter.answered) {
        return;
      }
      long others = admission.queuedBytes(waiter.tier) - waiter.bytes;
      message =
          "no room for %s within %s: "
                  .formatted(format(waiter.bytes), Quantities.of(Unit.NANOSECONDS, timeoutNanos))
              + (waiter.account != null && waiter.account.excess(waiter.bytes) > 0
                  ? "the query holds %s of its limit of %s"
                      .formatted(format(waiter.account.heldByAll()), format(waiter.account.limit()))
                  : ledger.describeUsage(waiter.tier))
              + (others == 0 ? "" : "; other threads wait for " + format(others))
              + "; close buffers and reservations sooner, or raise the memory limit";
    }
    Throwable cause = callbacks.spillableFailureAfter(waiter.earlierSpillableFailures);
    throw cause == null
        ? new MemoryException(message)
        : new MemoryException(
            message + "; meanwhile a Spillable threw " + Callbacks.describe(cause), cause);
  }

  private void abandon(Waiter waiter) {
    Runnable wakeUps;
    synchronized (ledger) {
      if (waiter.answered && waiter.failure == null && !waiter.headroom) {
        ledger.returnCredit(waiter.bytes, waiter.account);
        wakeUps = admission.freed();
      } else {
        wakeUps = admission.withdraw(waiter);
      }
    }
    wakeUps.run();
  }
}
