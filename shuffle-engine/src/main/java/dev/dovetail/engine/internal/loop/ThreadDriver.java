package dev.dovetail.engine.internal.loop;

import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps a duty on the progress thread, or on a thread that is waiting for it anyway: a hand-off
 * between threads costs as much as a round trip to a peer.
 *
 * <ol>
 *   <li>Only the {@code owner} steps the duty.
 *   <li>While any thread waits, one of the waiters is the owner, and wakes the others whose
 *       conditions have come true.
 *   <li>After the last waiter has left, the progress thread stands by for a moment, since a thread
 *       that shuffles in a loop will be back. It steps in at once if work is under way.
 * </ol>
 */
public final class ThreadDriver implements LoopDriver {
  private static final long STANDBY_NANOS = 1_000_000;

  /** Each look interrupts a rank that has no core to spare, so a long loop gets fewer of them. */
  private static final int LOOKS_PER_DOUBLING = 16;

  private static final int MOST_DOUBLINGS = 3;

  /**
   * How long a waiter polls before it sleeps. It yields between polls, as ranks may share cores.
   */
  private static final long SPIN_NANOS = 1_000_000;

  /** A yield that takes this long has lost a whole time slice to a thread that only computes. */
  private static final long LOST_SLICE_NANOS = 2_500_000;

  /** Then waiters sleep at once for this long, since a sleeper is woken ahead of such threads. */
  private static final long CONTENDED_NANOS = 20_000_000;

  private static final long JOIN_MILLIS = 5_000;

  private record Waiter(Thread thread, BooleanSupplier condition) {}

  private final Thread thread;
  private final WakeSignal wakeSignal = new WakeSignal();
  private final AtomicReference<@Nullable Thread> owner = new AtomicReference<>();
  private final AtomicInteger waiters = new AtomicInteger();
  private final ConcurrentLinkedQueue<Waiter> parked = new ConcurrentLinkedQueue<>();

  /** Counts the waits that have ended, so that the progress thread can tell a pause from a loop. */
  private final AtomicInteger endedWaits = new AtomicInteger();

  private volatile @Nullable Duty duty;
  private volatile boolean handedBack = true;
  private volatile boolean parkedUntilWaitEnds;

  /** Only the owner uses it. */
  private long contendedUntil = System.nanoTime();

  public ThreadDriver(String threadName) {
    thread = new Thread(this::run, threadName);
    thread.setDaemon(true);
  }

  @Override
  public void start(Duty toStep) {
    duty = toStep;
    thread.start();
  }

  @Override
  public boolean await(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
    if (condition.getAsBoolean()) {
      return true;
    }
    if (isDriving()) {
      throw new IllegalStateException("a progress function must not wait for the engine");
    }
    long deadline = System.nanoTime() + Math.min(timeoutNanos, Long.MAX_VALUE / 2);
    waiters.incrementAndGet();
    try {
      while (!owner.compareAndSet(null, Thread.currentThread())) {
        park(condition, deadline);
        if (condition.getAsBoolean()) {
          return true;
        }
        if (isOver(System.nanoTime(), deadline)) {
          return false;
        }
      }
      return drive(condition, deadline);
    } finally {
      endedWaits.incrementAndGet();
      waiters.decrementAndGet();
      wakeNextWaiter();
      if (parkedUntilWaitEnds || handedBack) {
        LockSupport.unpark(thread);
      }
    }
  }

  @Override
  public void wake() {
    if (wakeSignal.signal()) {
      duty().endSleep();
    }
  }

  @Override
  public void handBack() {
    if (owner.get() == null) {
      handedBack = true;
      LockSupport.unpark(thread);
    }
  }

  @Override
  public boolean isDriving() {
    return owner.get() == Thread.currentThread();
  }

  @Override
  public void close() {
    LockSupport.unpark(thread);
    if (thread != Thread.currentThread()) {
      BoundedWait.despiteInterrupt(() -> thread.join(JOIN_MILLIS));
    }
  }

  private Duty duty() {
    return Objects.requireNonNull(duty, "the driver has not started");
  }

  private void park(BooleanSupplier condition, long deadline) {
    Waiter self = new Waiter(Thread.currentThread(), condition);
    parked.add(self);
    if (owner.get() == thread) {
      wake();
    }
    if (owner.get() != null && !condition.getAsBoolean()) {
      LockSupport.parkNanos(this, deadline - System.nanoTime());
    }
    parked.remove(self);
  }

  @SuppressWarnings("ThreadPriorityCheck") // the yield lets a rank on the same core answer
  private boolean drive(BooleanSupplier condition, long deadline) throws InterruptedException {
    Duty stepped = duty();
    try {
      long idleSince = 0;
      boolean idle = false;
      while (true) {
        int work = step(stepped);
        if (condition.getAsBoolean()) {
          return true;
        }
        long now = System.nanoTime();
        if (isOver(now, deadline)) {
          return false;
        }
        if (work > 0 || !idle) {
          idleSince = now;
          idle = work == 0;
        }
        if (idle && (now - idleSince > SPIN_NANOS || now - contendedUntil < 0)) {
          sleep(stepped, deadline - now);
        } else if (idle) {
          Thread.yield();
          long after = System.nanoTime();
          contendedUntil =
              after - now > LOST_SLICE_NANOS ? after + CONTENDED_NANOS : contendedUntil;
        }
      }
    } finally {
      boolean busy = stepped.isBusy();
      if (busy != handedBack) {
        handedBack = busy;
      }
      owner.set(null);
    }
  }

  private void run() {
    Duty stepped = duty();
    int seen = 0;
    int looks = 0;
    while (!stepped.isStopped()) {
      Thread.interrupted(); // an interrupt of this thread has no meaning
      int ended = endedWaits.get();
      boolean looping = ended != seen && !handedBack;
      if (waiters.get() == 0 && !looping && owner.compareAndSet(null, thread)) {
        looks = 0;
        handedBack = false;
        while (waiters.get() == 0 && !stepped.isStopped()) {
          if (step(stepped) == 0 && waiters.get() == 0) {
            sleep(stepped, Long.MAX_VALUE);
            Thread.interrupted();
          }
        }
        owner.set(null);
        wakeNextWaiter();
      } else if (ended == seen) {
        looks = 0;
        parkUntilWaitEnds();
      } else {
        looks = Math.min(looks + 1, LOOKS_PER_DOUBLING * MOST_DOUBLINGS);
        LockSupport.parkNanos(this, STANDBY_NANOS << (looks / LOOKS_PER_DOUBLING));
      }
      seen = ended;
    }
  }

  /** A long wait is under way, and its end will wake this thread. */
  private void parkUntilWaitEnds() {
    parkedUntilWaitEnds = true;
    if (waiters.get() > 0) {
      LockSupport.park(this);
    }
    parkedUntilWaitEnds = false;
  }

  private int step(Duty stepped) {
    wakeSignal.clear();
    int work = stepped.step();
    if (!parked.isEmpty()) {
      for (Waiter waiter : parked) {
        if (waiter.condition.getAsBoolean()) {
          LockSupport.unpark(waiter.thread);
        }
      }
    }
    return work;
  }

  private void sleep(Duty stepped, long maxNanos) {
    if (wakeSignal.maySleep()) {
      stepped.sleep(maxNanos);
    }
    wakeSignal.wokeUp();
  }

  private void wakeNextWaiter() {
    Waiter next = parked.peek();
    if (next != null && owner.get() == null) {
      LockSupport.unpark(next.thread);
    }
  }

  private static boolean isOver(long now, long deadline) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return now - deadline >= 0;
  }
}
