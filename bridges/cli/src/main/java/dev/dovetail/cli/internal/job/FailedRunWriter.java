package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.launch.Folders;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.RankReport;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Writes the run document of a failed job that has no launcher of ours. Its engine can no longer
 * carry reports, so they are written to a folder beside the document; whoever makes the folder
 * merges them.
 */
final class FailedRunWriter {
  // Job managers end the rest of a job soon after its first exit, so all ranks wait for the merge.
  private static final Duration REPORTS_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration MERGE_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);

  private final Path document;
  private final Membership place;
  private final long modifiedAtStart;

  /** Call it before the job starts. */
  FailedRunWriter(Path document, Membership place) {
    this.document = document;
    this.place = place;
    modifiedAtStart = modified();
  }

  void record(String runId, RankResult own) throws IOException, InterruptedException {
    if (modified() != modifiedAtStart) {
      return;
    }
    Path folder = document.resolveSibling(".dovetail-" + runId);
    boolean merger = claim(folder);
    try {
      own.write(RankResult.file(folder, place.rank()));
      if (merger) {
        merge(folder);
      } else {
        await(MERGE_TIMEOUT, () -> !Files.exists(folder));
      }
    } catch (NoSuchFileException tooLate) {
      // The document was written without this rank.
    } finally {
      Folders.delete(folder);
    }
  }

  private void merge(Path folder) throws IOException, InterruptedException {
    List<Path> files =
        IntStream.range(0, place.ranks()).mapToObj(rank -> RankResult.file(folder, rank)).toList();
    await(REPORTS_TIMEOUT, () -> files.stream().allMatch(Files::exists));
    RootCause causes = new RootCause();
    List<RankReport> reports = new ArrayList<>();
    for (int rank = 0; rank < files.size(); rank++) {
      if (Files.exists(files.get(rank))) {
        RankResult result = RankResult.read(files.get(rank));
        causes.add(rank, result);
        if (result.report() != null) {
          reports.add(result.report());
        }
      }
    }
    RunDocument.write(causes.outcome(reports).run(), document);
  }

  private long modified() {
    return document.toFile().lastModified();
  }

  private static boolean claim(Path folder) throws IOException {
    try {
      Files.createDirectory(folder);
      return true;
    } catch (FileAlreadyExistsException anotherRankCameFirst) {
      return false;
    }
  }

  private static void await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
      Thread.sleep(POLL.toMillis());
    }
  }
}
