package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Work;
import dev.dovetail.json.RunDocument;
import dev.dovetail.json.SnapshotJson;
import dev.dovetail.profile.RunReport;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import dev.dovetail.testing.Needs;
import dev.dovetail.tests.integration.Command.Ended;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
  @TempDir static Path dumps;
  @TempDir Path folder;

  /** Leaves the dumps of a job in which rank 2 gave up instead of coming to a barrier. */
  @BeforeAll
  static void failAJob() throws IOException, InterruptedException {
    List<Engine> engines = Engine.startLocal(3, Options.builder().profileDirectory(dumps).build());
    try {
      for (Work<Void> work : engines.stream().map(e -> e.context().barrier("load")).toList()) {
        work.await();
      }
      List<Work<Void>> stuck =
          engines.stream().limit(2).map(e -> e.context().barrier("join")).toList();
      await()
          .until(
              () ->
                  engines.stream().limit(2).allMatch(e -> e.report().flightRecords().size() == 2));
      engines.get(2).abort(new IllegalStateException("no more input"));
      await().until(() -> stuck.stream().allMatch(Work::isDone));
    } finally {
      engines.forEach(Engine::close);
    }
  }

  private Ended report(Object... arguments) throws IOException, InterruptedException {
    return Command.dovetail(folder, "report", Arrays.asList(arguments)).run();
  }

  @Test
  void aFolderOfDumpsSaysWhereTheRanksDivergedAndGivesEveryFormat() throws Exception {
    Ended ended = report(dumps, "--html", "page.html", "--json", "run.json", "--trace", "t.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout())
        .contains("diverged at barrier \"join\" #1", "rank 2: never started it", "no more input");
    assertThat(folder.resolve("page.html")).content().contains("no more input");
    assertThat(folder.resolve("t.json")).content().contains("traceEvents", "\"join\"");
    assertThat(report("run.json").stdout()).isEqualTo(ended.stdout());
  }

  @Test
  void severalRunsGetAnIndexAndAPageEach() throws Exception {
    RunReport run = RunReport.read(dumps);
    RunDocument.write(run, folder.resolve("out/run-001/run.json"));
    RunDocument.write(run, folder.resolve("out/run-002/run.json"));

    Ended ended = report("out", "--html", "all.html", "--statistics");

    assertThat(ended.stdout()).contains("run-001", "run-002", "operation-duration");
    assertThat(folder.resolve("all.html")).content().contains("href=\"all-002.html\"");
    assertThat(folder.resolve("all-002.html")).exists();
  }

  @Test
  void snapshotsOfBothEncodingsAreMerged() throws Exception {
    Statistics statistics = Statistics.create();
    statistics.counter("rows", Unit.COUNT).add(617);
    Files.write(folder.resolve("a"), statistics.snapshot().toBytes());
    Files.writeString(folder.resolve("b"), SnapshotJson.toJson(statistics.snapshot()));

    assertThat(report("a", "b").stdout()).contains("rows", "1,234");
  }

  @Test
  void badInputIsNamedAndNoInputIsOverwritten() throws Exception {
    RunReport run = RunReport.read(dumps);
    Files.write(folder.resolve("cut.dvt"), Arrays.copyOf(run.ranks().get(0).toBytes(), 100));
    RunDocument.write(run, folder.resolve("run.json"));

    refused(report("absent.json"), "absent.json: no such file");
    refused(report("cut.dvt"), "cut.dvt: the rank report is truncated");
    refused(report("run.json", "--html", "./run.json"), "would be overwritten");
    assertThat(RunDocument.read(folder.resolve("run.json")).ranks()).hasSize(3);
  }

  @Test
  void aDocumentLargerThanTheHeapIsRead() throws Exception {
    String document = RunDocument.toJson(RunReport.read(dumps));
    Files.writeString(
        folder.resolve("large.json"),
        "{\"cells\": [" + "[1,2],".repeat(12_000_000) + "0]," + document.substring(1));

    Ended ended = inSmallHeap("large.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout()).contains("no more input");
  }

  @Test
  void aFilePastALimitIsRefusedWithTheLimit() throws Exception {
    Files.createDirectory(folder.resolve("run"));
    sparse("run/run.json", "{", 3L << 30);
    sparse("binary", "DVST", 200 << 20);
    sparse("text", "{\"statistics\": {", 200 << 20);
    sparse("rank.dvt", "DVTR", 100 << 20);

    refused(report("run"), "run.json is larger than the limit of 1 GiB");
    refused(report("run/run.json"), "run.json is larger than the limit of 1 GiB");
    refused(report("binary"), "binary is larger than the limit of 128 MiB");
    refused(report("text"), "text is larger than the limit of 128 MiB");
    refused(inSmallHeap("rank.dvt"), "too large for a heap of");
  }

  private Ended inSmallHeap(String file) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(Command.dovetailWords());
    words.add(1, "-Xmx64m");
    return Command.of(folder, words, "report", file).run();
  }

  private void sparse(String name, String start, long bytes) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "rw")) {
      file.writeBytes(start);
      file.setLength(bytes);
    }
  }

  private static void refused(Ended ended, String reason) {
    assertThat(ended.status()).isEqualTo(2);
    assertThat(ended.stderr()).contains(reason).hasLineCount(1);
  }

  @Test
  void aSparkEventLogGivesEveryFormatAndMustBeAlone() throws Exception {
    Path log = Needs.shared("data/spark/events_1_spark-cc4d115f011443d787f03a71a476a745");

    Ended ended = report(log, "--html", "page.html", "--json", "spark.json", "--trace", "t.json");

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout())
        .contains("Verdict: stage 7 (WriteFiles) had only 2 tasks for 4 slots");
    assertThat(folder.resolve("page.html")).content().contains("had only 2 tasks");
    assertThat(folder.resolve("spark.json")).content().contains("too-few-partitions");
    assertThat(folder.resolve("t.json")).content().contains("executor 4");
    assertThat(report(log, dumps).stderr()).contains("must be the only source");
    assertThat(report("spark.json").stderr()).contains("spark.json", "name the event log");
  }
}
