package dev.dovetail.prometheus.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;

/**
 * Runs each request on a daemon thread of its own, under a deadline and a cap. The JDK's server
 * takes such limits only from JVM-wide system properties, which a library must not set.
 *
 * <p>From a request's first byte, its thread does all the I/O, on an interruptible channel. So an
 * interrupt drops the connection. At the cap the oldest request is dropped, not the newest: a
 * scraper that gave up leaves old requests behind, and its next try is the one worth answering.
 */
public final class RequestThreads implements Executor {
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(100);
  private static final long CLOSE_NANOS = SECONDS.toNanos(5);

  private record Running(Thread thread, long deadlineNanos) {}

  private final long timeoutNanos;
  private final Semaphore permits;
  private final Thread timer;

  /** Oldest first. */
  private final List<Running> requests = new ArrayList<>();

  private boolean closed;

  RequestThreads(String name, Duration timeout, int maxRequests) {
    timeoutNanos = timeout.toNanos();
    permits = new Semaphore(maxRequests);
    timer = daemon(this::enforceDeadlines, name);
    timer.start();
  }

  public static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** The server closes the connection of a request that is rejected. */
  @Override
  public synchronized void execute(Runnable request) {
    requests.removeIf(running -> !running.thread.isAlive());
    if (closed || !acquirePermit()) {
      throw new RejectedExecutionException("no thread is free for a metrics request");
    }
    try {
      Thread thread = daemon(() -> run(request), timer.getName() + "-request");
      requests.add(new Running(thread, System.nanoTime() + timeoutNanos));
      thread.start();
      notifyAll();
    } catch (OutOfMemoryError e) {
      // The process is short of threads or heap, which may pass.
      permits.release();
      throw e;
    }
  }

  private void run(Runnable request) {
    try {
      request.run();
    } finally {
      permits.release();
    }
  }

  /** Returns false if every permit is held by a handler that does not return. */
  private boolean acquirePermit() {
    if (permits.tryAcquire()) {
      return true;
    }
    try {
      for (Running running : requests) {
        if (!running.thread.isInterrupted()) {
          running.thread.interrupt();
          if (permits.tryAcquire(RETRY_NANOS, NANOSECONDS)) {
            return true;
          }
        }
      }
      return permits.tryAcquire(10 * RETRY_NANOS, NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private synchronized void enforceDeadlines() {
    try {
      while (!closed) {
        NANOSECONDS.timedWait(this, interruptOverdue());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the nanoseconds until the next check. */
  private long interruptOverdue() {
    requests.removeIf(running -> !running.thread.isAlive());
    long waitNanos = Long.MAX_VALUE;
    for (Running running : requests) {
      long nanosLeft = running.deadlineNanos - System.nanoTime();
      if (nanosLeft <= 0) {
        running.thread.interrupt();
      }
      // An interrupt is repeated, since a renderer or an authenticator may swallow it.
      waitNanos = Math.min(waitNanos, nanosLeft > 0 ? nanosLeft : RETRY_NANOS);
    }
    return waitNanos;
  }

  /** Rejects further requests, drops the running ones and waits for the threads to end. */
  void close() throws InterruptedException {
    List<Thread> threads = new ArrayList<>(List.of(timer));
    synchronized (this) {
      closed = true;
      requests.forEach(running -> threads.add(running.thread));
    }
    threads.forEach(Thread::interrupt);
    long deadlineNanos = System.nanoTime() + CLOSE_NANOS;
    for (Thread thread : threads) {
      NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    }
  }
}
