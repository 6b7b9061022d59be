package dev.dovetail.engine.internal.telemetry.profiler;

import static dev.dovetail.engine.internal.telemetry.profiler.ScriptedJob.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.view.ReportData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankCodecTest {
  private static final Failure LOST = Failure.of(Failure.Kind.PEER_LOST, 1, "rank 1 is gone");

  private final ScriptedJob job = new ScriptedJob(2).repeat("größe", 3, c -> c.work[1] += 500 * MS);
  private final RankReport report =
      job.profilers.get(0).report(2, 1, LOST).withSeconds(1.5).withRows(7, 9);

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
  void aTruncatedCorruptOrNewerReportIsRefusedWithTheReason() {
    byte[] bytes = report.toBytes();
    for (int length = 4; length < bytes.length; length += 13) {
      refused(Arrays.copyOf(bytes, length), "truncated");
    }
    bytes[100] ^= 1;
    refused(bytes, "checksum");
    bytes[7] = 2;
    refused(bytes, "version 2");
    refused(new byte[0], "not a rank report");
  }

  private static void refused(byte[] bytes, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RankReport.fromBytes(bytes))
        .withMessageContaining(reason);
  }

  @Test
  void damageBehindAGoodChecksumIsRefusedOrHarmless() {
    SplittableRandom random = new SplittableRandom(3);
    int refused = 0;
    for (int i = 0; i < 500; i++) {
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
      assertThat(RunReport.of(List.of(back)).report()).contains("Verdict");
    }
    assertThat(refused).isBetween(1, 499);
  }

  @Test
  void aFolderGivesEachRanksNewestDump(@TempDir Path folder) throws IOException {
    assertThatIOException()
        .isThrownBy(() -> RunReport.read(folder))
        .withMessageContaining("no rank");
    report.write(folder.resolve("rank-0-z.dvt"));
    Files.setLastModifiedTime(folder.resolve("rank-0-z.dvt"), FileTime.fromMillis(1000));
    job.report(0).write(folder.resolve("rank-0-a.dvt"));
    job.report(1).write(folder.resolve("rank-1-a.dvt"));

    RunReport run = RunReport.read(folder);

    assertThat(run.error()).isEmpty();
    assertThat(run.verdict()).isEqualTo(job.report().verdict()).contains("rank 1 caused");
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void reportsThatCannotBeOfOneJobAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunReport.of(List.of(report, report)))
        .withMessageContaining("two reports of rank 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunReport.of(List.of(report, new ScriptedJob(3).report(2))))
        .withMessageContaining("different jobs");
  }
}
