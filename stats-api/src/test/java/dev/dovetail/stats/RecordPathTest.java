package dev.dovetail.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;
import java.util.stream.LongStream;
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
}
