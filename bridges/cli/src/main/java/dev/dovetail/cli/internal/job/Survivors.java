package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.launch.Folders;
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
 * carry reports, so they meet in a folder beside the document; whoever makes the folder merges
 * them.
 */
final class Survivors {
  // Job managers end the rest of a job soon after its first exit, so the others outstay the merger.
  private static final Duration FOR_REPORTS = Duration.ofSeconds(1);
  private static final Duration FOR_MERGER = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);

  private final Path document;
  private final Membership place;
  private final long modifiedAtStart;

  /** Call it before the job starts. */
  Survivors(Path document, Membership place) {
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
        await(FOR_MERGER, () -> !Files.exists(folder));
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
    await(FOR_REPORTS, () -> files.stream().allMatch(Files::exists));
    Causes causes = new Causes();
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
    causes.outcome(reports).write(document);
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
