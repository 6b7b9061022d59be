package dev.dovetail.profile;

import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.profile.internal.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The reports of a job's ranks put together, with the verdict. Ranks may be missing. Figures
 * describe the last window, and arrays belong to the caller. Immutable, so any thread may use it.
 */
public final class RunReport {
  private final List<RankReport> ranks;
  private final RunData data;
  private final @Nullable Failure error;
  private final List<Finding> findings;

  private RunReport(List<RankReport> ranks, @Nullable Failure error) {
    this.ranks = ranks;
    this.data = new RunData(ranks.stream().map(RankReport::data).toList());
    this.error = error;
    this.findings =
        Verdict.findings(data.rankCount(), data.windows()).stream()
            .map(finding -> Finding.from(finding, data.ranks()))
            .toList();
  }

  RunData data() {
    return data;
  }

  /**
   * Puts reports together, in any order.
   *
   * @throws IllegalArgumentException if two are of one rank, or of jobs of different sizes
   */
  public static RunReport of(List<RankReport> reports) {
    List<RankReport> ranks =
        reports.stream().sorted(Comparator.comparingInt(RankReport::rank)).toList();
    for (int i = 1; i < ranks.size(); i++) {
      RankReport before = ranks.get(i - 1);
      if (before.ranks() != ranks.get(i).ranks()) {
        throw new IllegalArgumentException(
            "the reports are of different jobs: one has %s ranks and another %s"
                .formatted(before.ranks(), ranks.get(i).ranks()));
      }
      if (before.rank() == ranks.get(i).rank()) {
        throw new IllegalArgumentException("there are two reports of rank " + before.rank());
      }
    }
    List<Failure> failures = ranks.stream().flatMap(rank -> rank.failure().stream()).toList();
    Comparator<Failure> rootCauseFirst =
        Comparator.comparing(Failure::kind)
            .thenComparing(failure -> -Collections.frequency(failures, failure));
    return new RunReport(ranks, failures.stream().min(rootCauseFirst).orElse(null));
  }

  /**
   * Reads one saved rank report, or the newest {@code rank-*.dvt} of each rank in a folder.
   *
   * @throws IOException if there is none, or one cannot be read
   */
  public static RunReport read(Path fileOrFolder) throws IOException {
    return of(DumpFiles.read(fileOrFolder).stream().map(RankReport::new).toList());
  }

  /** Returns a copy whose error is one that the ranks could not know, such as an exit status. */
  public RunReport withError(Failure failure) {
    return new RunReport(ranks, failure);
  }

  /** Returns the reports that are present, in the order of their ranks. */
  public List<RankReport> ranks() {
    return ranks;
  }

  /** Returns how many ranks the job had; zero if none reported. */
  public int rankCount() {
    return data.rankCount();
  }

  /** Returns the ranks of which there is no report. */
  public List<Integer> missingRanks() {
    return data.missingRanks();
  }

  /** Returns the time of the slowest rank. */
  public double seconds() {
    return data.seconds();
  }

  public long rowsIn() {
    return data.rowsIn();
  }

  public long rowsOut() {
    return data.rowsOut();
  }

  /**
   * Returns payload bytes by sender and receiver; the diagonal is what stayed local. A missing
   * rank's row holds what the others received from it in operations that ended.
   */
  public long[][] trafficBytes() {
    return data.trafficBytes();
  }

  /** Returns, for each rank, how long after the first rank it began each operation, added up. */
  public double[] lateSeconds() {
    return data.lateSeconds();
  }

  /** Returns how far off one operation's lateness can be, because clock offsets are estimates. */
  public double clockErrorSeconds() {
    long most = 0;
    for (RankReport rank : ranks) {
      for (long nanos : rank.data().profile().clockErrors()) {
        most = Math.max(most, nanos);
      }
    }
    return most / 1e9;
  }

  /** Returns why the window was slow, costliest first; empty for a healthy run. */
  public List<Finding> findings() {
    return findings;
  }

  /** Returns the first cause of failure. */
  public Optional<Failure> error() {
    return Optional.ofNullable(error);
  }

  /** Returns the operations of the last window, in the order of first use. */
  public List<OperationProfile> operations() {
    return OperationProfile.of(rankCount(), data.windows());
  }

  /** Returns the last window's operation of a name. */
  public Optional<OperationProfile> operation(String name) {
    return operations().stream().filter(operation -> operation.name().equals(name)).findFirst();
  }

  /** Returns the operations of up to 32 windows before the last, oldest first. */
  public List<OperationProfile> earlierOperations() {
    Map<Long, Map<Integer, WindowData>> byNumber = new TreeMap<>();
    for (RankReport rank : ranks) {
      for (WindowData window : rank.data().profile().earlier()) {
        byNumber.computeIfAbsent(window.number(), n -> new TreeMap<>()).put(rank.rank(), window);
      }
    }
    return byNumber.values().stream()
        .flatMap(window -> OperationProfile.of(rankCount(), window).stream())
        .toList();
  }

  /** Returns the verdict in one sentence, which is what follows "Verdict:" in {@link #verdict}. */
  public String headline() {
    return ReportText.headline(this);
  }

  /** Returns a few lines: the error, the findings, or that nothing stood out. */
  public String verdict() {
    return ReportText.verdict(this);
  }

  /** Returns the ranks' flight records lined up, and where the ranks diverged. */
  public String flightReport() {
    return ReportText.flights(this);
  }

  /** Returns the ranks' figures, the operations and the verdict as text. */
  public String report() {
    return ReportText.report(this);
  }
}
