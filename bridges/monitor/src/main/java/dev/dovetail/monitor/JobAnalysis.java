package dev.dovetail.monitor;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.live.TraceParts;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.RunSections;
import dev.dovetail.stats.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What was made of a job's reports at one time. Immutable.
 *
 * @param number differs for each analysis, also of another monitor on the same port
 * @param reportCount the job's when they were taken
 */
record JobAnalysis(
    long number, long reportCount, String summary, Html verdict, Html charts, String text) {
  /** A larger job's critical path is not drawn, which would take a second copy of its traces. */
  private static final int MOST_RANKS_WITH_PATH = 64;

  /** A report is left out if it lacks more than both of these of the latest one's window. */
  private static final double MOST_SECONDS_BEHIND = 3;

  private static final double MOST_SHARE_BEHIND = 0.25;

  /** An analysis with the run that it is of, which takes far more memory. */
  record WithRun(JobAnalysis analysis, RunReport run) {}

  /** Cuts the traces where the earliest report was taken, unless all ranks had ended their work. */
  static WithRun of(List<RankUpdate.Report> all, long reportCount, boolean whole) {
    int resets = all.stream().mapToInt(RankUpdate.Report::resets).max().orElse(0);
    RankUpdate.Report latest =
        all.stream()
            .filter(report -> report.resets() == resets)
            .max(Comparator.comparingLong(RankUpdate.Report::takenAt))
            .orElse(null);
    List<RankUpdate.Report> fitting =
        all.stream()
            .filter(
                report ->
                    latest != null
                        && report.resets() == resets
                        && (whole || !isFarBehind(report, latest)))
            .toList();
    long until = fitting.stream().mapToLong(RankUpdate.Report::takenAt).min().orElse(0);
    List<RankReport> reports = new ArrayList<>();
    List<RankData> drawn = new ArrayList<>();
    for (RankUpdate.Report report : fitting) {
      RankData data = RankCodec.decode(report.bytes());
      data = whole ? data : cut(data, until);
      reports.add(RankReport.fromBytes(whole ? report.bytes() : RankCodec.encode(data)));
      drawn.add(data.ranks() <= MOST_RANKS_WITH_PATH ? data : forCharts(data));
    }
    RunReport run = RunReport.of(reports);
    RunData data = new RunData(drawn);

    Html verdict = new Html();
    var top = new RunSections(verdict, run, data, run.rankCount() <= MOST_RANKS_WITH_PATH);
    top.verdict();
    Html charts = new Html();
    if (!reports.isEmpty()) {
      RunSections sections = top.into(charts);
      sections.queries();
      sections.traffic();
      sections.timeline();
      sections.repairs();
    }
    String summary = RunText.summary(data);
    String text =
        run.rankCount() <= JobTables.MOST_RANK_ROWS
            ? run.report()
            : summary + "\n" + run.verdict() + "\n";
    return new WithRun(
        new JobAnalysis(
            ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE),
            reportCount,
            summary,
            verdict,
            charts,
            text),
        run);
  }

  static WithRun failed(long reportCount, Throwable cause) {
    String why = "The reports could not be analysed: " + cause;
    return new WithRun(
        new JobAnalysis(
            ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE),
            reportCount,
            why,
            new Html(),
            new Html(),
            why + "\n"),
        RunReport.of(List.of()));
  }

  /**
   * Unfinished operations go, since ranks that were asked at different moments would seem to have
   * diverged.
   */
  private static RankData cut(RankData data, long until) {
    CallTrace trace = data.trace();
    return data.with(
        trace == null ? null : TraceParts.until(trace, until - data.profile().clockOffsets()[0]),
        data.flights().stream().filter(flight -> flight.state() == FlightData.State.DONE).toList());
  }

  /** Returns what the traffic, the timeline and the account of a failure are drawn from. */
  private static RankData forCharts(RankData data) {
    ProfileData profile = data.profile();
    var drawn =
        new ProfileData(
            profile.enabled(),
            profile.sentBytes(),
            new WindowData(0, 0, List.of()),
            List.of(),
            profile.activity(),
            profile.clockOffsets(),
            profile.clockErrors());
    return data.with(
        copy -> {
          copy.window = Snapshot.empty();
          copy.lifetime = Snapshot.empty();
          copy.profile = drawn;
          copy.events = List.of();
          copy.droppedEvents = 0;
          copy.trace = null;
          copy.query = null;
          copy.queries = List.of();
        });
  }

  private static boolean isFarBehind(RankUpdate.Report report, RankUpdate.Report latest) {
    double behind =
        Math.min(
            Math.abs(latest.seconds() - report.seconds()),
            (latest.takenAt() - report.takenAt()) / 1e9);
    return behind > Math.max(MOST_SECONDS_BEHIND, MOST_SHARE_BEHIND * latest.seconds());
  }
}
