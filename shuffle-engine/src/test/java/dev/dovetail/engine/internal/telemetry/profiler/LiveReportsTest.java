package dev.dovetail.engine.internal.telemetry.profiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.live.TraceParts;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.view.ReportData;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reports that a monitor has cut or thinned must give the verdict that whole ones do. */
class LiveReportsTest {
  private static final long MS = 1_000_000;

  private static RunReport of(Stream<RankData> ranks) {
    return RunReport.of(ranks.map(data -> RankReport.fromBytes(RankCodec.encode(data))).toList());
  }

  @Test
  void reportsOfDifferentMomentsFitOnceTheyAreCutAtTheEarliest() {
    ScriptedJob job = ScriptedJob.traced(3).repeat("step", 20, call -> call.work[1] += 50 * MS);
    RankData early = ReportData.of(job.report(0));
    job.repeat("step", 20, call -> call.work[1] += 50 * MS);
    List<RankData> ranks =
        List.of(early, ReportData.of(job.report(1)), ReportData.of(job.report(2)));
    long until = early.trace().lastAt() + 5 * MS;

    RunReport cut =
        of(
            ranks.stream()
                .map(
                    data ->
                        data.with(
                            TraceParts.until(
                                data.trace(), until - data.profile().clockOffsets()[0]),
                            data.flights())));

    assertThat(of(ranks.stream()).replaySeconds()).isEmpty();
    assertThat(cut.repairs())
        .singleElement()
        .satisfies(
            repair -> {
              assertThat(repair.finding().rank()).isEqualTo(1);
              assertThat(repair.savesSeconds()).isBetween(0.95, 1.05);
            });
  }

  @Test
  void thinnedTracesPredictWhatTheWholeOnesDo() {
    RunReport whole =
        ScriptedJob.traced(4).repeat("step", 1500, call -> call.work[2] += 20 * MS).report();

    RunReport thinned =
        of(
            whole.ranks().stream()
                .map(ReportData::of)
                .map(data -> data.with(TraceParts.sample(data.trace(), 8), data.flights())));

    assertThat(ReportData.of(thinned.ranks().get(0)).trace().stretches().size()).isEqualTo(8);
    assertThat(thinned.findings().get(0).rank()).isEqualTo(2);
    assertThat(thinned.repairs().get(0).savesSeconds() / whole.repairs().get(0).savesSeconds())
        .isBetween(0.95, 1.05);
  }
}
