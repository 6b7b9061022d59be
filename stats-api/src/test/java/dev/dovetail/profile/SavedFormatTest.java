package dev.dovetail.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.view.ReportData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFormatTest {
  private final RankData data =
      SampleRank.data(0, 2, "shuffle", new FailureData(4, 1, "rank 1 is gone"));
  private final RankReport report = SampleRank.report(data);

  @Test
  void aReportComesBackTheSame() {
    assertThat(ReportData.of(report))
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*smallest")
        .isEqualTo(data);
  }

  @Test
  void releasedFilesAreWrittenBackByteForByte() throws IOException {
    List<Path> files = new ArrayList<>(DumpFiles.list(SavedProfileTest.saved("profile")));
    files.addAll(DumpFiles.list(SavedProfileTest.saved("flight")));

    assertThat(files).hasSize(4);
    for (Path file : files) {
      assertThat(file).hasBinaryContent(RankReport.read(file).toBytes());
    }
  }

  @ParameterizedTest
  @EnumSource(Failure.Kind.class)
  @SuppressWarnings("EnumOrdinal")
  void eachKindOfFailureIsSavedByItsName(Failure.Kind kind) {
    RankReport failed =
        SampleRank.report(
            SampleRank.data(0, 2, "shuffle", new FailureData(kind.ordinal(), -1, "why")));

    assertThat(failed.failure()).hasValue(new Failure(kind, OptionalInt.empty(), "why"));
    assertThat(new String(failed.toBytes(), StandardCharsets.ISO_8859_1)).contains(kind.name());
  }

  @ParameterizedTest
  @ValueSource(strings = {"shuffle", "barrier", "broadcast", "allgather", "allreduce", "sparse"})
  void eachKindOfOperationComesBack(String kind) {
    RunReport run = RunReport.of(List.of(SampleRank.report(SampleRank.data(0, 2, kind, null))));

    assertThat(run.operations()).extracting(OperationProfile::kind).containsExactly(kind);
  }

  @Test
  void aKindOfOperationWithoutACodeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RankCodec.encode(SampleRank.data(0, 2, "scan", null)))
        .withMessage("unknown operation kind scan");
  }

  @Test
  void aTruncatedCorruptOrNewerReportIsRefusedWithTheReason() {
    byte[] bytes = report.toBytes();
    for (int length = 4; length < bytes.length; length += 13) {
      refused(Arrays.copyOf(bytes, length), "truncated");
    }
    bytes[100] ^= 1;
    refused(bytes, "checksum");
    bytes[7] = 3;
    refused(bytes, "version 3");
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
    SampleRank.report(0, 2).write(folder.resolve("rank-0-a.dvt"));
    SampleRank.report(1, 2).write(folder.resolve("rank-1-a.dvt"));

    RunReport run = RunReport.read(folder);

    assertThat(run.error()).isEmpty();
    assertThat(run.verdict()).contains("rank 1 caused");
    assertThat(folder.toFile().list()).hasSize(3);
  }

  @Test
  void reportsThatCannotBeOfOneJobAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunReport.of(List.of(report, report)))
        .withMessageContaining("two reports of rank 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunReport.of(List.of(report, SampleRank.report(2, 3))))
        .withMessageContaining("different jobs");
  }
}
