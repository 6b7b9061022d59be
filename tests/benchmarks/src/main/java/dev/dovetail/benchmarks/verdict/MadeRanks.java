package dev.dovetail.benchmarks.verdict;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.internal.live.LiveReports;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** The updates of a made job whose ranks have all shuffled with each other. Rank 1 is slow. */
final class MadeRanks {
  /** A gauge of the wall clock, in milliseconds, at which the statistics were read. */
  static final String READ_AT = "read-at";

  private static final int CALLS = 1000;

  private final int ranks;
  private final Snapshot totals;
  private final List<RankUpdate.Report> reports;
  private volatile byte[] lifetime = {};

  MadeRanks(int ranks) throws IOException, InterruptedException {
    this.ranks = ranks;
    RankData real = realRank();
    totals = LiveReports.limit(real.lifetime(), ranks);
    reports =
        MadeTrace.data(ranks, CALLS, false)
            .map(made -> RankUpdate.Report.of(filled(made, real), Long.MAX_VALUE / 2, false))
            .toList();
    readStatistics();
  }

  void readStatistics() {
    Statistics clock = Statistics.create();
    clock.gauge(READ_AT, Unit.COUNT).set(System.currentTimeMillis());
    lifetime = totals.merge(clock.lifetime()).toBytes();
  }

  /** Takes the rank that all the others wait for, or -1. */
  RankUpdate update(int rank, long sequence, boolean withReport, int awaited) {
    var usage =
        new RankUpdate.Usage(
            "node-" + rank / 8,
            4000 + rank,
            0.6 + rank % 37 / 100.0,
            (900L + rank % 91) << 20,
            4L << 30,
            (300L + rank % 53) << 20,
            1L << 30);
    return new RankUpdate(
        "made",
        1,
        rank,
        ranks,
        sequence,
        false,
        usage,
        rank,
        15_000_000_000L,
        null,
        awaited < 0 ? null : new RankUpdate.Wait("shuffle \"step\"", awaited, 7_000_000_000L),
        "in shuffle \"step\"",
        IntStream.range(1, 17)
            .mapToObj(
                query ->
                    new RankUpdate.QueryState(
                        0,
                        query,
                        "q" + query,
                        query == 16,
                        false,
                        1_000_000_000L + 70_000_000L * query))
            .toList(),
        List.of(),
        lifetime,
        withReport ? reports.get(rank) : null);
  }

  /**
   * Returns a real rank's report after a shuffle and a collective, with the series of all the made
   * peers.
   */
  private RankData realRank() throws IOException, InterruptedException {
    List<Engine> pair = Engine.startLocal(2, Options.builder().memoryLimit(16 << 20).build());
    try {
      for (int call = 0; call < 300; call++) {
        List<Shuffler> both =
            pair.stream().map(engine -> engine.context().shuffler("step", 2)).toList();
        for (Shuffler rows : both) {
          for (int to = 0; to < 2; to++) {
            rows.insert(to, Chunk.of(rows.allocate(200 * call)));
          }
          rows.finish();
        }
        List<Work<long[]>> sums =
            pair.stream()
                .map(engine -> engine.context().allReduce("sum", new long[1], Reduction.SUM))
                .toList();
        for (int rank = 0; rank < 2; rank++) {
          sums.get(rank).await();
          both.get(rank).finish().await();
          both.get(rank).close();
        }
      }
      Statistics statistics = pair.get(0).statistics();
      for (int peer = 0; peer < ranks; peer++) {
        Labels labels = Labels.of("peer", Integer.toString(peer));
        statistics.counter(Catalogue.PEER_SEND, labels).add(1 + peer);
        statistics.counter(Catalogue.WAIT, labels.with("cause", "no-data")).add(1 + peer);
      }
      return ReportData.of(pair.get(0).report());
    } finally {
      pair.forEach(Engine::close);
    }
  }

  private RankData filled(RankData made, RankData real) {
    int rank = made.rank();
    long nanos = (long) (made.seconds() * 1e9);
    long[] sent = new long[ranks];
    CallTotals sums = made.profile().window().aggregates().get(0).totals();
    for (int peer = 0; peer < ranks; peer++) {
      sent[peer] = (Math.abs(peer - rank) < 8 ? 4L << 20 : 1L << 20) + 997L * peer;
      sums.set(CallTotals.Peer.SENT, peer, sent[peer]);
      sums.set(CallTotals.Peer.RECEIVED, peer, sent[peer]);
      sums.set(CallTotals.Peer.START_LATE, peer, 50_000_000L + peer);
    }
    Activity activity = new Activity(0);
    for (long step = nanos / CALLS, at = 0; rank != 1 && at < nanos - step; at += step) {
      activity.add(Activity.Track.WAITING, at + 2 * step / 3, at + step);
    }
    var profile =
        new ProfileData(
            true,
            sent,
            made.profile().window(),
            List.of(),
            activity,
            new long[ranks],
            new long[ranks]);
    return new RankData(
        rank,
        ranks,
        0,
        1,
        real.memory(),
        totals,
        totals,
        null,
        made.seconds(),
        0,
        0,
        profile,
        real.flights(),
        List.of(),
        0,
        made.trace(),
        null,
        List.of());
  }
}
