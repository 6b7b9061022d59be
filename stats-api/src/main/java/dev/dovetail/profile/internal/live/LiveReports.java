package dev.dovetail.profile.internal.live;

import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.Catalogue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Keeps what a large job sends its monitor from growing with the square of its ranks. */
public final class LiveReports {
  /** Jobs of up to so many ranks send everything. */
  public static final int MOST_RANKS_IN_FULL = 32;

  /** Up to so many ranks, each operation keeps totals of its own. */
  private static final int MOST_RANKS_WITH_OPERATIONS = 128;

  private static final int HEAVIEST_PEERS = 2;
  private static final int STRETCHES_OF_A_JOB = 4096;
  private static final int LEAST_STRETCHES = 8;

  private static final List<Metric> BY_PEER =
      List.of(
          Catalogue.PEER_SEND,
          Catalogue.PEER_RECV,
          Catalogue.PEER_MESSAGES_SEND,
          Catalogue.PEER_MESSAGES_RECV,
          Catalogue.WAIT);

  /** For some of those, the statistic that keeps their largest series. */
  public static final Map<Metric, Metric> HEAVIEST =
      Map.of(
          Catalogue.PEER_SEND,
              Metric.counter(
                  "heaviest-peer-send",
                  Unit.BYTES,
                  "Payload bytes of the pairs that sent most, in a large job."),
          Catalogue.WAIT,
              Metric.counter(
                  "heaviest-wait",
                  Unit.NANOSECONDS,
                  "Waiting of the pairs that waited longest, in a large job."));

  private LiveReports() {}

  /**
   * In a large job: adds up the series by peer, keeps the heaviest apart, and drops empty
   * histograms.
   */
  public static Snapshot limit(Snapshot snapshot, int ranks) {
    if (ranks <= MOST_RANKS_IN_FULL) {
      return snapshot;
    }
    Snapshot.Builder limited = Snapshot.builder();
    for (String name : snapshot.names()) {
      Metric metric = snapshot.metric(name);
      Map<Labels, Summary> series = snapshot.series(name);
      limited.add(metric, Map.of());
      series.forEach(
          (labels, summary) -> {
            if (summary.count() > 0 || metric.kind() != Kind.DISTRIBUTION) {
              limited.add(
                  metric,
                  Map.of(BY_PEER.contains(metric) ? labels.with("peer", "") : labels, summary));
            }
          });
      Metric heaviest = HEAVIEST.get(metric);
      if (heaviest != null) {
        series.entrySet().stream()
            .filter(entry -> entry.getValue().sum() > 0)
            .sorted(Comparator.comparingLong(entry -> -entry.getValue().sum()))
            .limit(HEAVIEST_PEERS)
            .forEach(entry -> limited.add(heaviest, Map.ofEntries(entry)));
      }
    }
    snapshot.memoryRecords().forEach(limited::add);
    snapshot.reportEntries().forEach(limited::add);
    return limited.build();
  }

  /**
   * Only a small job's last report keeps the single events, which nothing but a trace file shows.
   */
  public static RankData limit(RankData data, boolean isLast) {
    int ranks = data.ranks();
    boolean small = ranks <= MOST_RANKS_IN_FULL;
    CallTrace trace = data.trace();
    return data.with(
        copy -> {
          copy.query = null;
          if (!small || !isLast) {
            copy.events = List.of();
            copy.droppedEvents += data.events().size();
          }
          if (!small) {
            copy.window = limit(data.window(), ranks);
            copy.lifetime = limit(data.lifetime(), ranks);
            copy.profile = limit(data.profile(), ranks);
            copy.trace =
                trace == null
                    ? null
                    : TraceParts.sample(
                        trace, Math.max(LEAST_STRETCHES, STRETCHES_OF_A_JOB / ranks));
            copy.queries = List.of();
          }
        });
  }

  private static ProfileData limit(ProfileData profile, int ranks) {
    WindowData window = profile.window();
    if (ranks > MOST_RANKS_WITH_OPERATIONS && window.aggregates().size() > 1) {
      OperationAggregate all = new OperationAggregate("(all operations)", "shuffle", "", ranks);
      window.aggregates().forEach(all::addAll);
      window = new WindowData(window.number(), window.spanNanos(), List.of(all));
    }
    return new ProfileData(
        profile.enabled(),
        profile.sentBytes(),
        window,
        List.of(),
        profile.activity(),
        profile.clockOffsets(),
        profile.clockErrors());
  }
}
