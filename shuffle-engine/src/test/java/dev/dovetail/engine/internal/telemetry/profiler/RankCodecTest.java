package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.ScriptedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.view.ReportData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class RankCodecTest {
  private static final Failure LOST = Failure.of(Failure.Kind.PEER_LOST, 1, "rank 1 is gone");

  private final ScriptedJob job =
      ScriptedJob.traced(2).repeat("größe", 3, c -> c.work[1] += 500 * MS);
  private final RankReport report =
      RankReport.fromBytes(RankCodec.encode(job.profilers.get(0).report(2, 1, LOST, List.of())))
          .withSeconds(1.5)
          .withRows(7, 9);

  @Test
  void aReportComesBackTheSame() {
    RankReport back = RankReport.fromBytes(report.toBytes());

    assertThat(back.toBytes()).isEqualTo(report.toBytes());
    assertThat(ReportData.of(back))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*smallest")
        .isEqualTo(ReportData.of(report));
  }

  @Test
  void theSampleOfVersionOneOpens() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("rank-1.dvt")) {
      RunReport run = RunReport.of(List.of(RankReport.fromBytes(in.readAllBytes())));

      assertThat(run.error()).hasValue(LOST);
      assertThat(run.rowsOut()).isEqualTo(9);
      assertThat(run.operation("größe").orElseThrow().trafficBytes()[0][1]).isEqualTo(3 << 20);
    }
  }

  @Test
  void damageBehindAGoodChecksumIsRefusedOrHarmless() {
    SplittableRandom random = new SplittableRandom(3);
    RankReport other = job.report(1);
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      byte[] bytes = report.toBytes();
      bytes[random.nextInt(12, bytes.length - 4)] = (byte) random.nextInt();
      CRC32C crc = new CRC32C();
      crc.update(bytes, 0, bytes.length - 4);
      ByteBuffer.wrap(bytes).putInt(bytes.length - 4, (int) crc.getValue());
      RankReport back;
      try {
        back = RankReport.fromBytes(bytes);
      } catch (IllegalArgumentException e) {
        refused++;
        continue;
      }
      assertThat(
              RunReport.of(
                      back.ranks() == 2 && back.rank() == 0 ? List.of(back, other) : List.of(back))
                  .report())
          .contains("Verdict");
    }
    assertThat(refused).isBetween(1, 1999);
  }
}
