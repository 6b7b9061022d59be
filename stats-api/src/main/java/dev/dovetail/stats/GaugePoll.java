package dev.dovetail.stats;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One round of calls to users' gauge suppliers, on threads of its own, which the reader awaits only
 * up to a timeout. A supplier that is still in an earlier round's call is left out, so a blocked
 * one holds one thread and delays one reader.
 */
final class GaugePoll {
  /** After each such part of the timeout one more thread starts, to get past a slow supplier. */
  private static final int MAX_THREADS = 8;

  private final List<GaugeSeries.Source> sources;
  private final AtomicInteger next = new AtomicInteger();
  private final CountDownLatch unanswered;

  private GaugePoll(List<GaugeSeries.Source> sources) {
    this.sources = sources;
    this.unanswered = new CountDownLatch(sources.size());
  }

  /** An interrupt ends the wait early, and stays set. */
  static void run(List<GaugeSeries.Source> sources, long timeoutNanos) {
    if (timeoutNanos > 0 && !sources.isEmpty()) {
      try {
        new GaugePoll(sources.stream().filter(source -> !source.isOverdue()).toList())
            .await(timeoutNanos);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void await(long timeoutNanos) throws InterruptedException {
    for (int part = 0; part < MAX_THREADS; part++) {
      if (next.get() < sources.size()) {
        Thread thread = new Thread(this::pollRemaining, "dovetail-gauges");
        thread.setDaemon(true);
        thread.start();
      }
      if (unanswered.await(timeoutNanos / MAX_THREADS, TimeUnit.NANOSECONDS)) {
        return;
      }
    }
    sources.forEach(GaugeSeries.Source::markOverdueIfRunning);
  }

  private void pollRemaining() {
    for (int index; (index = next.getAndIncrement()) < sources.size(); ) {
      sources.get(index).poll();
      unanswered.countDown();
    }
  }
}
