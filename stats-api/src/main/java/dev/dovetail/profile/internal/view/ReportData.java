package dev.dovetail.profile.internal.view;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.replay.NoReplayException;
import dev.dovetail.profile.internal.replay.Replay;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import org.jspecify.annotations.Nullable;

/**
 * Gives Dovetail's other modules the data inside a report. An accessor would make that data part of
 * the API, so it is decoded from the report's bytes: call once for each report and keep the result.
 */
public final class ReportData {
  private ReportData() {}

  public static RankData of(RankReport report) {
    return RankCodec.decode(report.toBytes());
  }

  public static RunData of(RunReport run) {
    return new RunData(run.ranks().stream().map(ReportData::of).toList());
  }

  /** Replays the data of a run again, or returns null if the run has no replay. */
  public static @Nullable Replay replay(RunReport run, RunData data) {
    try {
      return run.replaySeconds().isPresent() ? Replay.of(data) : null;
    } catch (NoReplayException e) {
      throw new IllegalStateException("the same data was replayed before", e);
    }
  }
}
