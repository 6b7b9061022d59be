package dev.dovetail.profile;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.CallTotals.Own;
import dev.dovetail.profile.internal.trace.CallTotals.Peer;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.TraceEvent;
import dev.dovetail.profile.internal.trace.WindowData;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One rank's data of a two-second operation in which rank 1's own code took a second longer. */
final class SampleRank {
  private static final long SECOND = 1_000_000_000;

  private SampleRank() {}

  static RankReport report(int rank, int ranks) {
    return report(data(rank, ranks, "shuffle", null));
  }

  static RankReport report(RankData data) {
    return RankReport.fromBytes(RankCodec.encode(data));
  }

  static RankData data(int rank, int ranks, String kind, @Nullable FailureData failure) {
    Statistics statistics = Statistics.create();
    statistics.distribution("rows", Unit.COUNT).record(rank + 1);
    Activity activity = new Activity(-SECOND);
    activity.add(Track.WAITING, 0, SECOND);
    activity.memory(0, 4096);
    WindowData window = new WindowData(1, 2 * SECOND, List.of(aggregate(rank, ranks, kind)));
    ProfileData profile =
        new ProfileData(
            true,
            LongStream.generate(() -> 1024).limit(ranks).toArray(),
            window,
            List.of(new WindowData(0, SECOND, window.aggregates())),
            activity,
            LongStream.range(-1, ranks - 1).toArray(),
            new long[ranks]);
    FlightData flight =
        failure == null
            ? new FlightData(
                0, kind, "größe", 1, FlightData.State.DONE, 3, 2, 1024, 2048, List.of(), "")
            : new FlightData(
                0,
                kind,
                "größe",
                1,
                FlightData.State.FAILED,
                3,
                2,
                1024,
                0,
                List.of(1),
                failure.text());
    List<TraceEvent> events =
        List.of(
            new TraceEvent(kind, "größe", -SECOND, 2 * SECOND, SECOND, 1, 1024, false),
            new TraceEvent(TraceEvent.GC, "pause", 5, 7, 0, -1, 0, false));
    return new RankData(
        rank,
        ranks,
        0,
        1,
        new MemoryUsage(1 << 20, 2, 3, 4096, 0, 6),
        statistics.snapshot(),
        statistics.lifetime(),
        failure,
        2,
        7,
        9,
        profile,
        List.of(flight),
        events,
        11,
        null,
        null,
        List.of());
  }

  private static OperationAggregate aggregate(int rank, int ranks, String kind) {
    CallTotals call = new CallTotals(ranks);
    call.set(Own.CALLS, 1);
    call.set(Own.ELAPSED, 2 * SECOND);
    call.set(Own.DURATION, rank == 1 ? SECOND : 2 * SECOND);
    call.set(Own.CODE, rank == 1 ? 2 * SECOND : SECOND);
    call.set(Own.CODE_LATE, rank == 1 ? SECOND : 0);
    call.set(Peer.LATE, 1, SECOND);
    for (int peer = 0; peer < ranks; peer++) {
      call.set(Peer.SENT, peer, 1024);
      call.set(Peer.RECEIVED, peer, 1024);
    }
    OperationAggregate aggregate = new OperationAggregate("größe", kind, "Job.java:7", ranks);
    aggregate.add(call);
    aggregate.chunk(1024);
    aggregate.partition(rank, 2048 + rank);
    return aggregate;
  }
}
