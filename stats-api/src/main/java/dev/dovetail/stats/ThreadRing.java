package dev.dovetail.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The values that one thread recorded lately in one series, in an array that it fills lap by lap.
 *
 * <ol>
 *   <li>Only the owner writes values and the tail, with no fence and no atomic instruction.
 *   <li>The values from head to tail belong to whoever moves the head past them. The reader copies
 *       first and moves it by compare-and-set; the owner swaps it at the end of each lap.
 *   <li>So the owner overwrites nothing that the reader can still take, and neither of them waits
 *       or tries again.
 *   <li>When the owner has ended, another thread takes the ring over as it stands.
 * </ol>
 *
 * <pre>
 * head, tail: | lap (48 bits) | index (16 bits) |
 * </pre>
 */
final class ThreadRing {
  static final int MAX_CAPACITY = 128;

  private static final int INDEX = 0xFFFF;
  // Padding keeps what the owner writes off the cache lines of neighbouring objects.
  private static final int PADDING = 7;
  private static final VarHandle HEAD;
  private static final VarHandle TAIL;
  private static final VarHandle OWNER;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      HEAD = lookup.findVarHandle(ThreadRing.class, "head", long.class);
      TAIL = lookup.findVarHandle(ThreadRing.class, "tail", long.class);
      OWNER = lookup.findVarHandle(ThreadRing.class, "owner", Thread.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  // HotSpot lays out fields of one size in the order of their declaration.
  long before1, before2, before3, before4, before5, before6;
  private long tail;
  private volatile long head;
  long after1, after2, after3, after4, after5, after6;

  private final long[] values;
  private volatile @Nullable Thread owner;

  /** The stripe that the owner last found free. */
  int stripeHint;

  ThreadRing(int capacity, int stripeHint) {
    values = new long[capacity + PADDING];
    this.stripeHint = stripeHint;
  }

  boolean isOwnedBy(Thread thread) {
    return owner == thread;
  }

  /**
   * Claims the ring if no live thread owns it. Seeing a thread's end orders its writes before ours.
   */
  boolean tryClaim(Thread thread) {
    Thread present = owner;
    return (present == null || !present.isAlive()) && OWNER.compareAndSet(this, present, thread);
  }

  /** Forgets an owner that has ended, so that the ring does not keep its class loader alive. */
  void releaseIfAbandoned() {
    Thread present = owner;
    if (present != null && !present.isAlive()) {
      OWNER.compareAndSet(this, present, (Thread) null);
    }
  }

  /** The owner appends a value, unless the lap is over. */
  boolean offer(long value) {
    long[] slots = values;
    long position = tail;
    int index = (int) position & INDEX;
    if (index >= slots.length - PADDING) {
      return false;
    }
    slots[index] = value;
    TAIL.setRelease(this, position + 1);
    return true;
  }

  /** The owner begins a new lap if the reader has left nothing, and so needs no stripe. */
  boolean restartIfDrained() {
    if (head != tail) {
      return false;
    }
    nextLap();
    return true;
  }

  /** The owner, at the end of a lap, moves what the reader has not taken to a stripe it holds. */
  void flushTo(Stripe stripe) {
    stripe.addAll(values, nextLap(), values.length - PADDING);
  }

  /** Returns the index up to which the reader took the lap that ends. */
  private int nextLap() {
    long start = (tail | INDEX) + 1;
    long taken = (long) HEAD.getAndSet(this, start);
    TAIL.setRelease(this, start);
    return (int) taken & INDEX;
  }

  /**
   * The reader takes the unread values. If the owner takes them first, they are in a stripe that it
   * locked beforehand, so the reader finds them by draining the stripes after the rings.
   */
  void drainTo(Accumulator accumulator, long[] scratch) {
    long to = (long) TAIL.getAcquire(this);
    long from = head;
    if (to - from <= 0) {
      return;
    }
    int length = (int) (to - from);
    System.arraycopy(values, (int) from & INDEX, scratch, 0, length);
    if (HEAD.compareAndSet(this, from, to)) {
      accumulator.addAll(scratch, 0, length);
    }
  }
}
