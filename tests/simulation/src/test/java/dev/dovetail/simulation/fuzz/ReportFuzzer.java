package dev.dovetail.simulation.fuzz;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.simulation.world.Cluster;
import dev.dovetail.stats.Snapshot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** A rank report's bytes are refused with a reason, or give a report that can be explained. */
public final class ReportFuzzer {
  private static final int HEADER_BYTES = 12;

  private ReportFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Allocation.bounded(
        input,
        () -> {
          decode(input);
          decode(repaired(input));
        });
  }

  /** Returns real reports, but with small snapshots: those have a target of their own. */
  static List<byte[]> samples() {
    List<byte[]> samples = new ArrayList<>();
    try (Cluster cluster = new Cluster(1, 2)) {
      for (Engine engine : cluster.engines()) {
        Shuffler shuffler = engine.context().shuffler("a", 2);
        shuffler.tryInsert(0, Chunk.of(engine.bufferResource().tryAllocate(100)));
        shuffler.finish();
      }
      cluster.engine(0).context().barrier("b");
      cluster.world.settle();
      samples.add(small(cluster.engine(0).report()));
      try (Query query = cluster.engine(0).context().query("q")) {
        query.span("scan").span("read").addRows(3);
        query.context().barrier("c");
        cluster.world.settle();
        samples.add(small(query.report()));
      }
      cluster.engine(1).abort(new IllegalStateException("no"));
      samples.add(small(cluster.engine(1).report()));
    }
    return samples;
  }

  private static byte[] small(RankReport report) {
    RankData data = ReportData.of(report);
    QueryData query = data.query();
    Snapshot none = Snapshot.empty();
    return RankCodec.encode(
        new RankData(
            data.rank(),
            data.ranks(),
            data.resets(),
            data.statisticsInstances(),
            data.memory(),
            none,
            none,
            data.failure(),
            data.seconds(),
            data.rowsIn(),
            data.rowsOut(),
            data.profile(),
            data.flights(),
            data.events(),
            data.droppedEvents(),
            data.trace(),
            query == null
                ? null
                : new QueryData(
                    query.number(),
                    query.running(),
                    0,
                    query.operators(),
                    query.spans(),
                    0,
                    query.traceContexts()),
            List.of()));
  }

  private static byte[] repaired(byte[] input) {
    byte[] bytes = input.clone();
    int end = bytes.length - Integer.BYTES;
    if (end >= HEADER_BYTES) {
      CRC32C crc = new CRC32C();
      ByteBuffer.wrap(bytes).putInt(8, end - HEADER_BYTES);
      crc.update(bytes, 0, end);
      ByteBuffer.wrap(bytes).putInt(end, (int) crc.getValue());
    }
    return bytes;
  }

  private static void decode(byte[] bytes) {
    RankReport report;
    try {
      report = RankReport.fromBytes(bytes);
    } catch (IllegalArgumentException refused) {
      return;
    }
    byte[] again = report.toBytes();
    if (!Arrays.equals(RankReport.fromBytes(again).toBytes(), again)) {
      throw new AssertionError("a report changed on its way through bytes");
    }
    RunReport run = RunReport.of(List.of(report));
    if (run.report().isEmpty() || run.verdict() == null || run.flightReport() == null) {
      throw new AssertionError("a report says nothing");
    }
  }
}
