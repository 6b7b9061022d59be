package dev.dovetail.profile;

import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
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

  /** Made when first asked for, on that thread. */
  private @Nullable RunVerdict verdict;

  private RunReport(List<RankReport> ranks, @Nullable Failure error) {
    this.ranks = ranks;
    this.data = new RunData(ranks.stream().map(RankReport::data).toList());
    this.error = error;
  }

  synchronized RunVerdict analysis() {
    if (verdict == null) {
      verdict = new RunVerdict(data);
    }
    return verdict;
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
    return new RunReport(
        ranks,
        FailureData.rootCause(ranks.stream().map(rank -> rank.data().failure()))
            .map(Failure::from)
            .orElse(null));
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
  public synchronized RunReport withError(Failure failure) {
    RunReport copy = new RunReport(ranks, failure);
    copy.verdict = verdict;
    return copy;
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

  /**
   * Returns why the window was slow, in the order in which to mend the causes. It is empty for a
   * healthy run, but also if {@link #replaySeconds} is empty and nothing stands out in the totals.
   */
  public List<Finding> findings() {
    return analysis().findings;
  }

  /** Returns what mending each of the {@link #findings} would save; empty without a replay. */
  public List<Repair> repairs() {
    return List.copyOf(analysis().repairs);
  }

  /**
   * Returns {@link #seconds} as replayed with nothing changed. It is empty if ranks or their traces
   * are missing, or the replay is more than 5% off; {@link #headline} then says which.
   */
  public OptionalDouble replaySeconds() {
    return analysis().replaySeconds();
  }

  /**
   * Returns the seconds of the critical path by their use, the largest first; empty without a
   * replay. The keys are among {@code own-code}, {@code consumers}, {@code transfer}, {@code gc},
   * {@code paused}, {@code no-core}, {@code spill} and {@code untraced}.
   */
  public Map<String, Double> criticalPathSeconds() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    Replay replay = analysis().replay;
    if (replay != null) {
      replay
          .path()
          .shares()
          .forEach((use, share) -> seconds.put(EnumLabels.of(use), share * replay.nanos() / 1e9));
    }
    return Collections.unmodifiableMap(seconds);
  }

  /**
   * Returns how much shorter the run would be if no rank's own code were slower than a typical
   * rank's in any step. It is 0 if one rank causes most of that, and empty without a replay.
   */
  public OptionalDouble imbalanceSeconds() {
    Replay replay = analysis().replay;
    return replay == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(replay.imbalanceNanos() / 1e9);
  }

  /** Returns the operators, if this is the report of one query. */
  public Optional<QueryProfile> query() {
    return data.isQuery() ? Optional.of(new QueryProfile(data)) : Optional.empty();
  }

  /**
   * Returns the reports of the queries that the ranks have kept, oldest first: the running, the
   * latest and the slowest. A rank that has not kept one is missing from its report.
   */
  public List<RunReport> queries() {
    return data.queries().stream()
        .map(query -> of(query.ranks().stream().map(RankReport::new).toList()))
        .toList();
  }

  /** Returns the first cause of failure. */
  public Optional<Failure> error() {
    return Optional.ofNullable(error);
  }

  /** Returns the operations of the last window, in the order of first use. */
  public List<OperationProfile> operations() {
    return OperationProfile.of(rankCount(), data.windows(), name -> analysis().findings(name));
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
        .flatMap(
            window -> OperationProfile.of(rankCount(), window, name -> Optional.empty()).stream())
        .toList();
  }

  /** Returns the verdict in one sentence, which is what follows "Verdict:" in {@link #verdict}. */
  public String headline() {
    return VerdictText.headline(this);
  }

  /** Returns a few lines: the error, the findings, or that nothing stood out. */
  public String verdict() {
    return VerdictText.verdict(this);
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
