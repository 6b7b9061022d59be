package dev.dovetail.benchmarks.verdict;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Times the verdict on made traces of 1,000 calls, from decoded reports to its text. */
public final class JudgingBenchmark {
  private static final int CALLS = 1000;
  private static final int ROUNDS = 5;

  private JudgingBenchmark() {}

  public static void main(String[] arguments) {
    System.out.println("| Traffic | Ranks | First time, s | Median of " + ROUNDS + " more, s |");
    System.out.println("|---|---|---|---|");
    measure(1000, true);
    measure(100, true);
    measure(1000, false);
  }

  private static void measure(int ranks, boolean sparse) {
    List<RankReport> reports = MadeTrace.reports(ranks, CALLS, sparse);
    double first = seconds(reports);
    double[] later = DoubleStream.generate(() -> seconds(reports)).limit(ROUNDS).sorted().toArray();
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %.2f | %.3f |%n",
        sparse ? "sparse" : "all to all",
        ranks,
        first,
        later[ROUNDS / 2]);
  }

  private static double seconds(List<RankReport> reports) {
    long began = System.nanoTime();
    String verdict = RunReport.of(reports).verdict();
    double seconds = (System.nanoTime() - began) / 1e9;
    if (!verdict.startsWith("Verdict: rank 1 was slow in its own code")) {
      throw new IllegalStateException(verdict);
    }
    return seconds;
  }
}
