package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class ConcurrencyTest {
  private static final int AT_ONCE = 200;

  private final Statistics stats = Statistics.create();
  private final Distribution sizes = stats.distribution("sizes", Unit.BYTES);
  private final Counter rows = stats.counter("rows", Unit.COUNT);

  @Test
  void tensOfThousandsOfShortLivedThreadsLoseNothingAndLeaveNothing() throws Exception {
    churn(Thread::new, 20_000, 150);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void soDoVirtualThreads() throws Exception {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    Object factory = Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    churn((ThreadFactory) factory, 50_000, 150);
  }

  @Test
  void moreLiveThreadsThanRingsLoseNothing() throws Exception {
    int writers = 300;
    CountDownLatch allHaveRecorded = new CountDownLatch(writers);
    Runnable writer =
        () -> {
          recordValues(1);
          allHaveRecorded.countDown();
          assertThatCode(allHaveRecorded::await).doesNotThrowAnyException();
          recordValues(9_999);
        };
    assertExactWhileClearing(writers * 10_000L, () -> runAll(Thread::new, writers, writer));
  }

  @Test
  void writersThatNeverPauseDoNotStarveTheReader() throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    Runnable writer =
        () -> {
          while (!stop.get()) {
            sizes.record(3);
          }
        };
    CompletableFuture<Void> writers = onNewThread(() -> runAll(Thread::new, 2, writer));
    try {
      long last = 0;
      for (int rises = 0; rises < 200; ) {
        Summary total = stats.lifetime().get("sizes");
        assertThat(total.count()).isGreaterThanOrEqualTo(last);
        assertThat(total.sum()).isEqualTo(3 * total.count());
        rises += total.count() > last ? 1 : 0;
        last = total.count();
      }
    } finally {
      stop.set(true);
      writers.get();
    }
  }

  @Test
  void aStalledReaderHoldsUpNeitherRecordingNorOtherReaders() throws Exception {
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Long> release = new CompletableFuture<>();
    stats.gauge(
        Metric.gauge("slow", Unit.COUNT, ""),
        Labels.none(),
        () -> stalled.complete(null) ? release.join() : 0);
    CompletableFuture<Void> reader = onNewThread(stats::lifetime);
    stalled.get();
    recordValues(10_000);
    assertThat(stats.snapshot().get("sizes").count()).isEqualTo(10_000);
    release.complete(0L);
    reader.get();
  }

  private void churn(ThreadFactory factory, int threads, int valuesEach) throws Exception {
    assertExactWhileClearing(
        (long) threads * valuesEach,
        () -> {
          for (int started = 0; started < threads; started += AT_ONCE) {
            runAll(factory, AT_ONCE, () -> recordValues(valuesEach));
          }
        });
    Reachable kept = Reachable.from(stats);
    assertThat(kept.threads()).isZero();
    // All the rings and stripes that the largest machine may have; a ring a thread would be 20 MB.
    assertThat(kept.bytes()).isLessThan(800_000);
  }

  /** Records only 1 and 1,024, so that any one figure of a window gives away all the others. */
  private void recordValues(int count) {
    for (int i = 0; i < count; i++) {
      sizes.record(i % 50 == 49 ? 1024 : 1);
      rows.add(2);
    }
  }

  private void assertExactWhileClearing(long values, Runnable work) throws Exception {
    CompletableFuture<Void> writers = onNewThread(work);
    Snapshot all = Snapshot.empty();
    boolean last;
    do {
      last = writers.isDone();
      Snapshot window = stats.snapshotAndClear();
      assertFiguresAgree(window);
      all = all.merge(window);
    } while (!last);
    writers.get();
    assertThat(all.get("sizes").count()).isEqualTo(values);
    assertThat(all.get("rows").count()).isEqualTo(values);
    assertThat(stats.lifetime()).isEqualTo(all);
  }

  private static void assertFiguresAgree(Snapshot window) {
    Summary summary = window.get("sizes");
    long small = summary.buckets().getOrDefault(1L, 0L);
    long large = summary.buckets().getOrDefault(1024L, 0L);
    assertThat(summary.count()).isEqualTo(small + large);
    assertThat(summary.sum()).isEqualTo(small + 1024 * large);
    assertThat(summary.min()).isEqualTo(small > 0 ? 1 : 1024 * Long.signum(large));
    assertThat(summary.max()).isEqualTo(large > 0 ? 1024 : Long.signum(small));
    assertThat(window.get("rows").sum()).isEqualTo(2 * window.get("rows").count());
  }

  private static CompletableFuture<Void> onNewThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static void runAll(ThreadFactory factory, int count, Runnable work) {
    List<Thread> threads =
        IntStream.range(0, count).mapToObj(i -> factory.newThread(work)).toList();
    threads.forEach(Thread::start);
    threads.forEach(thread -> assertThatCode(thread::join).doesNotThrowAnyException());
  }
}
