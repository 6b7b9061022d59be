package dev.dovetail.sparklog;

import static dev.dovetail.sparklog.MadeLog.bytes;
import static dev.dovetail.sparklog.MadeLog.json;
import static dev.dovetail.sparklog.MadeLog.tasks;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import com.ning.compress.lzf.LZFOutputStream;
import dev.dovetail.sparklog.internal.file.EventLog;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.output.SparkPage;
import dev.dovetail.sparklog.internal.verdict.SparkCause;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyOutputStream;

class EventLogTest {
  @TempDir Path folder;

  private List<String> lines;
  private String clean;

  @BeforeEach
  void makeLog() throws IOException {
    MadeLog log = MadeLog.warm(2, 2);
    log.slowdowns.put(1, 4.0);
    for (int i = 0; i < 3; i++) {
      log.query("q" + i, () -> log.stage(tasks(200, 100)));
    }
    lines = log.lines();
    clean = json(MadeLog.read(folder, lines));
  }

  private SparkReport read(byte[] content) throws IOException {
    return EventLog.read(Files.write(folder.resolve("file"), content)).orElseThrow();
  }

  private static byte[] compress(String codec, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (codec) {
          case "zstd" -> new ZstdOutputStream(bytes);
          case "lz4" -> new LZ4BlockOutputStream(bytes, 32 * 1024);
          case "snappy" -> new SnappyOutputStream(bytes);
          case "lzf" -> new LZFOutputStream(bytes);
          case "gzip" -> new GZIPOutputStream(bytes);
          default -> bytes;
        }) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "zstd", "lz4", "snappy", "lzf", "gzip"})
  void everyCodecGivesTheSameReportAndACutFileWhatItHolds(String codec) throws IOException {
    byte[] whole = compress(codec, bytes(lines));
    assertThat(json(read(whole))).isEqualTo(clean);

    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 15; i++) {
      SparkReport cut =
          read(Arrays.copyOf(whole, random.nextInt(whole.length / 2, whole.length - 200)));

      assertThat(cut.application().finished()).isFalse();
      assertThat(cut.notes())
          .anyMatch(note -> note.contains("does not reach the application's end"));
      assertThat(cut.application().stages().get(0).tasks()).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "zstd", "lz4", "snappy", "lzf", "gzip"})
  void changedBytesGiveAReportOrARefusal(String codec) throws IOException {
    byte[] whole = compress(codec, bytes(lines));
    SplittableRandom random = new SplittableRandom(2);
    int reports = 0;
    for (int i = 0; i < 25; i++) {
      byte[] damaged = whole.clone();
      random
          .ints(codec.equals("plain") ? 300 : 2, 20, whole.length)
          .forEach(at -> damaged[at] = (byte) ('0' + random.nextInt(10)));
      Optional<SparkReport> report;
      try {
        report = EventLog.read(Files.write(folder.resolve("file"), damaged));
      } catch (IllegalArgumentException refused) {
        assertThat(refused).hasMessageMatching("(?s)(it cannot be decompressed|no line of it).*");
        continue;
      }
      if (report.isPresent()) {
        assertThat(SparkPage.html(report.get())).contains("Spark application");
        reports++;
      }
    }
    assertThat(reports).isPositive();
  }

  @Test
  void aLogSavedOnWindowsReadsTheSame() throws IOException {
    assertThat(json(read(("\uFEFF" + String.join("\r\n\r\n", lines)).getBytes(UTF_8))))
        .isEqualTo(clean);
    assertThatThrownBy(() -> read(String.join("\r\n", lines).getBytes(StandardCharsets.UTF_16)))
        .hasMessageContaining("UTF-16");
  }

  @Test
  void aDamagedLineIsListedAndItsQueryIsNotJudged() throws IOException {
    int at =
        IntStream.range(600, 700)
            .filter(line -> lines.get(line).contains("TaskEnd"))
            .findFirst()
            .orElseThrow();
    lines.set(at, lines.get(at).substring(0, 150));

    SparkReport report = read(bytes(lines));

    assertThat(report.notes())
        .containsExactly("Left out as cut or damaged: line " + (at + 1) + ".");
    assertThat(report.verdicts())
        .extracting(Verdict::health)
        .containsExactly(
            Verdict.Health.HEALTHY,
            Verdict.Health.SLOW,
            Verdict.Health.UNKNOWN,
            Verdict.Health.SLOW);
    assertThat(report.verdicts().get(2).headline())
        .isEqualTo("cannot tell, because stage 2 lacks 1 task");
  }

  @Test
  void anUnfinishedQueryIsJudgedAsFarAsItCame() throws IOException {
    Verdict last = read(bytes(lines.subList(0, lines.size() - 60))).verdicts().get(3);

    assertThat(last.query().state()).isEqualTo(QueryInfo.State.UNFINISHED);
    assertThat(last.headline()).contains("executor 1 on host-0 was slow", "the query so far takes");
    assertThat(last.twice()).isEmpty();
  }

  @Test
  void aLogWithoutItsBeginningSaysSoAndJudgesNothingBySlots() throws IOException {
    SparkReport report = read(bytes(lines.subList(500, lines.size())));

    Verdict last = report.verdicts().get(report.verdicts().size() - 1);
    assertThat(report.notes()).singleElement().asString().contains("lacks the application's start");
    assertThat(last.headline())
        .startsWith("cannot tell for sure, because the start of an executor is missing")
        .contains("executor 1 on host-0 was slow");
    assertThat(last.twice()).isEmpty();
  }

  @Test
  void twoApplicationsInOneFileAndACutZipFileAreRefused() throws IOException {
    assertThatThrownBy(() -> read(bytes(Stream.concat(lines.stream(), lines.stream()).toList())))
        .hasMessageContaining("a second application starts in line " + (lines.size() + 3));
    assertThatThrownBy(() -> EventLog.read(Files.writeString(folder.resolve("cut.zip"), "PK")))
        .hasMessageContaining("damaged zip file");
  }

  @Test
  void aLineNeedNotFitTheBuffer() throws IOException {
    lines.replaceAll(
        line ->
            line.replace(
                "\"modifiedConfigs\"",
                "\"physicalPlanDescription\":\""
                    + "x".repeat(line.contains("\"q1\"") ? 30_000_000 : 0)
                    + "\",\"modifiedConfigs\""));

    assertThat(json(read(bytes(lines)))).isEqualTo(clean);
  }

  private Path rolling() throws IOException {
    Path log = Files.createDirectories(folder.resolve("logs/eventlog_v2_app-1"));
    Files.createFile(log.resolve("appstatus_app-1.inprogress"));
    Files.writeString(log.resolve(".events_1_app-1.zstd.crc"), "crc");
    for (int i = 0; i < 12; i++) {
      Files.write(
          log.resolve("events_" + (i + 1) + "_app-1.zstd"),
          compress(
              "zstd", bytes(lines.subList(i * lines.size() / 12, (i + 1) * lines.size() / 12))));
    }
    return log;
  }

  @Test
  void aRollingLogIsReadInOrderFromItsFolderItsParentOrAZipFile() throws IOException {
    Path log = rolling();
    Path zip = folder.resolve("eventLogs-app-1.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip));
        Stream<Path> files = Files.list(log)) {
      for (Path file : files.toList()) {
        out.putNextEntry(new ZipEntry(log.getFileName() + "/" + file.getFileName()));
        Files.copy(file, out);
      }
    }

    for (Path path : List.of(log, log.getParent(), zip)) {
      assertThat(json(EventLog.read(path).orElseThrow())).isEqualTo(clean);
    }
  }

  @Test
  void missingAndCompactedFilesOfARollingLogAreNoted() throws IOException {
    Path log = rolling();
    Files.delete(log.resolve("events_7_app-1.zstd"));
    Files.write(
        log.resolve("events_4_app-1.zstd.compact"),
        bytes(lines.stream().limit(4L * lines.size() / 12).toList()));

    SparkReport report = EventLog.read(log).orElseThrow();

    assertThat(report.notes()).hasSize(2).contains("File 7 of the rolling log is missing.");
    assertThat(report.application().stages().get(1).tasks()).isEqualTo(200);
    assertThat(report.verdicts().get(2).health()).isEqualTo(Verdict.Health.UNKNOWN);
  }

  @Test
  void aFolderOfSeveralLogsIsRefusedWithTheirNames() throws IOException {
    Files.write(folder.resolve("other"), bytes(lines));

    assertThatThrownBy(() -> EventLog.read(folder))
        .hasMessage("it holds 2 Spark event logs; name one of log, other");
  }

  @Test
  void aRollingLogsFileDoesNotHideTheOtherLogsOfItsFolder() throws IOException {
    Files.write(folder.resolve("events_1_app"), bytes(lines));

    assertThatThrownBy(() -> EventLog.read(folder))
        .hasMessage("it holds 2 Spark event logs; name one of events_1_app, log");
  }

  @Test
  void otherFilesAreNoLog() throws IOException {
    for (String text : List.of("", "a,b\n1,2\n", "{\"Event\":\"click\"}\n", "ZVI is a ticker")) {
      assertThat(EventLog.read(Files.writeString(folder.resolve("file"), text))).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "nds_q72_dataproc_2_2.zstd, 24, ''",
    "events_1_spark-cc4d115f011443d787f03a71a476a745, 2, too-few-partitions",
    "eventlog_4nodes_8cores_dynamic_alloc.zstd, 0, executor-start",
    "eventlog_4nodes_8cores_dynamic_alloc.zstd, 1, cold-executor",
    "malformed_json_eventlog.zstd, 0, executor-start"
  })
  void publicLogsReplayAndGetTheirVerdicts(String name, long id, String cause) throws IOException {
    SparkReport report = EventLog.read(Needs.shared("data/spark/" + name)).orElseThrow();

    assertThat(report.verdicts()).noneMatch(verdict -> verdict.health() == Verdict.Health.UNKNOWN);
    // Released executors linger in these logs, and must not look like a wait for locality.
    assertThat(report.verdicts())
        .flatMap(Verdict::findings)
        .noneMatch(finding -> finding.cause() == SparkCause.LOCALITY_WAIT);
    assertThat(report.verdicts())
        .filteredOn(verdict -> verdict.query().sql() && verdict.query().id() == id)
        .singleElement()
        .extracting(
            verdict ->
                verdict.findings().stream()
                    .limit(1)
                    .map(finding -> finding.cause().label())
                    .collect(Collectors.joining()))
        .isEqualTo(cause);
  }
}
