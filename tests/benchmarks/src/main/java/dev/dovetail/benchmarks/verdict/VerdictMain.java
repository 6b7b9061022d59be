package dev.dovetail.benchmarks.verdict;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Runs jobs with planted causes, again with each cause removed, and compares that with the verdict.
 */
public final class VerdictMain {
  private static final int WARM_UP_JOBS = 2;

  private VerdictMain() {}

  /**
   * Takes the first seed (default 0), how many jobs (100), and a folder for the reports, in which
   * those that exist are not made again.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    long first = arguments.length > 0 ? Long.parseLong(arguments[0]) : 0;
    int count = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 100;
    Path folder =
        arguments.length > 2
            ? Files.createDirectories(Path.of(arguments[2]))
            : Files.createTempDirectory(Files.createDirectories(Path.of("target")), "verdict-");
    System.err.println("reports go to " + folder);
    List<PlannedJob> jobs =
        LongStream.range(first, first + count).mapToObj(PlannedJob::draw).toList();
    List<PlannedJob> missing =
        jobs.stream().filter(job -> !Files.exists(job.reports(folder, 0))).toList();
    if (!missing.isEmpty()) {
      try (RankPool pool = new RankPool(folder)) {
        for (PlannedJob job :
            LongStream.iterate(-1, seed -> seed - 1)
                .mapToObj(PlannedJob::draw)
                .filter(job -> job.ranks() == PlannedJob.MAX_RANKS)
                .limit(WARM_UP_JOBS)
                .toList()) {
          pool.run(job, job.all());
        }
        for (PlannedJob job : missing) {
          for (int mask = job.all(); mask >= 0; mask--) {
            pool.run(job, mask);
          }
        }
      }
    }
    Score score = new Score();
    for (PlannedJob job : jobs) {
      score.add(job, folder);
    }
    score.print();
  }
}
