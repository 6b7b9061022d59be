package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.spi.ToolProvider;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecordPathTest {
  @Test
  void theSlowPathIsTooLongForHotSpotToInlineIntoTheFastOne() {
    StringWriter listing = new StringWriter();
    PrintWriter out = new PrintWriter(listing);
    String classFile = Recorder.class.getResource("Recorder.class").toString();
    assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", classFile))
        .isZero();

    int lastOffset =
        listing
            .toString()
            .lines()
            .dropWhile(line -> !line.contains("void recordSlowly("))
            .takeWhile(line -> !line.isBlank())
            .filter(line -> line.matches(" *\\d+: .*"))
            .mapToInt(line -> Integer.parseInt(line.substring(0, line.indexOf(':')).strip()))
            .max()
            .orElseThrow();
    assertThat(lastOffset).isGreaterThan(325);
  }

  @Test
  void aWriterGoesAroundAStripeThatIsHeld() {
    Recorder recorder = Statistics.create().distribution("size", Unit.BYTES).recorder;
    int home = (int) Thread.currentThread().getId() & (Recorder.STRIPES - 1);
    Stripe held = recorder.stripe(home);
    assertThat(held.tryLock()).isTrue();

    LongStream.rangeClosed(1, 10_000).forEach(recorder.distribution::record);

    held.unlock();
    assertThat(held.drain().count()).isZero();
    Summary all =
        recorder.collect(
            Collector.View.WINDOW, new Accumulator(true), new long[ThreadRing.MAX_CAPACITY]);
    assertThat(all.sum()).isEqualTo(50_005_000);
  }

  @Test
  void aBusyThreadGetsTheFastPathWhileIdleOnesKeepTheirRings() throws Exception {
    Statistics statistics = Statistics.create();
    Distribution sizes = statistics.distribution("size", Unit.BYTES);
    List<ExecutorService> pool =
        Stream.generate(Executors::newSingleThreadExecutor).limit(200).toList();
    try {
      for (ExecutorService thread : pool) {
        thread.submit(() -> sizes.record(1)).get();
      }
      for (ExecutorService thread : pool.subList(190, 200)) {
        Future<Boolean> hasItsOwnPlace =
            thread.submit(
                () -> {
                  LongStream.rangeClosed(1, 1000).forEach(sizes::record);
                  Thread self = Thread.currentThread();
                  ThreadRing ring = sizes.rings[(int) self.getId() & (sizes.rings.length - 1)];
                  return ring != null && ring.isOwnedBy(self);
                });
        assertThat(hasItsOwnPlace.get()).isTrue();
      }
      assertThat(Arrays.stream(sizes.rings).filter(Objects::nonNull).count())
          .isLessThanOrEqualTo(Recorder.RINGS + 10);
      assertThat(statistics.snapshot().get("size").count()).isEqualTo(200 + 10 * 1000);
      assertThat(statistics.snapshot().get("size").sum()).isEqualTo(200 + 10 * 500_500);
    } finally {
      pool.forEach(ExecutorService::shutdown);
    }
  }
}
