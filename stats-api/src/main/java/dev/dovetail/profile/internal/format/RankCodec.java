package dev.dovetail.profile.internal.format;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.profile.internal.trace.FailureData;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.TraceEvent;
import dev.dovetail.stats.Snapshot;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The saved form of a rank's report.
 *
 * <pre>
 * 0        4         8             12             12 + length
 * | "DVTR" | version | body length | body ...     | CRC32C of all before |
 * </pre>
 *
 * Version 2 adds a track of pauses to the activity, and to the end of the body the trace of calls,
 * the query that the report is of, and the bodies of the kept queries. A report with none of these
 * is saved as version 1.
 */
public final class RankCodec {
  private static final int MAGIC = 0x44565452;
  private static final int VERSION = 2;
  private static final int HEADER = 12;
  private static final int MAX_RANKS = 1 << 20;

  /** The saved name of each {@link FailureData#kind}. */
  private static final List<String> FAILURE_KINDS =
      List.of(
          "ABORTED",
          "INTERNAL",
          "DISK",
          "CORRUPT",
          "PEER_LOST",
          "MISMATCH",
          "CANCELLED",
          "CLOSED",
          "RESET",
          "TIMEOUT");

  private RankCodec() {}

  /** Returns whether bytes start as a rank's report does. */
  public static boolean recognises(byte[] head) {
    return head.length >= Integer.BYTES && ByteBuffer.wrap(head).getInt() == MAGIC;
  }

  public static byte[] encode(RankData data) {
    int version =
        data.trace() == null && data.query() == null && data.queries().isEmpty() ? 1 : VERSION;
    VarintWriter out = new VarintWriter();
    write(out, data, version);
    byte[] body = out.toBytes();
    ByteBuffer whole = ByteBuffer.allocate(HEADER + body.length + Integer.BYTES);
    whole.putInt(MAGIC).putInt(version).putInt(body.length).put(body);
    return whole.putInt(checksum(whole.array())).array();
  }

  public static RankData decode(byte[] bytes) {
    VarintReader in = new VarintReader(body(bytes));
    RankData data = read(in, ByteBuffer.wrap(bytes).getInt(4), false);
    in.end();
    for (RankData kept : data.queries()) {
      if (kept.query() == null || kept.rank() != data.rank() || kept.ranks() != data.ranks()) {
        throw VarintReader.corrupt("it keeps a report that is of none of its queries");
      }
    }
    return data;
  }

  private static void write(VarintWriter out, RankData data, int version) {
    out.number(data.ranks()).number(data.rank());
    out.number(data.resets()).number(data.statisticsInstances());
    MemoryUsage memory = data.memory();
    out.number(memory.limitBytes()).number(memory.usedBytes()).number(memory.reservedBytes());
    out.number(memory.peakBytes()).number(memory.spilledBytes()).number(memory.outstandingBytes());
    out.bytes(data.window().toBytes()).bytes(data.lifetime().toBytes());
    FailureData failure = data.failure();
    out.optional(failure, present -> writeFailure(out, present));
    out.real(data.seconds()).number(data.rowsIn()).number(data.rowsOut());
    ProfileCodec.write(out, data.profile(), version);
    out.list(data.flights(), flight -> writeFlight(out, flight));
    writeEvents(out, data.events());
    out.number(data.droppedEvents());
    if (version > 1) {
      out.optional(data.trace(), trace -> TraceCodec.write(out, trace));
      out.optional(data.query(), query -> QueryCodec.write(out, query));
      out.list(data.queries(), kept -> write(out, kept, version));
    }
  }

  private static RankData read(VarintReader in, int version, boolean nested) {
    int ranks = in.between(1, MAX_RANKS);
    return new RankData(
        in.between(0, ranks - 1),
        ranks,
        in.integer(),
        in.integer(),
        new MemoryUsage(
            in.number(), in.number(), in.number(), in.number(), in.number(), in.number()),
        Snapshot.fromBytes(in.bytes()),
        Snapshot.fromBytes(in.bytes()),
        in.flag() ? readFailure(in) : null,
        in.real(),
        in.number(),
        in.number(),
        ProfileCodec.read(in, ranks, version),
        in.list(() -> readFlight(in)),
        readEvents(in),
        in.number(),
        version > 1 && in.flag() ? TraceCodec.read(in, ranks) : null,
        version > 1 && in.flag() ? QueryCodec.read(in, ranks) : null,
        version > 1 ? in.list(() -> readKept(in, version, nested)) : List.of());
  }

  private static RankData readKept(VarintReader in, int version, boolean nested) {
    if (nested) {
      throw VarintReader.corrupt("a query in it has queries");
    }
    return read(in, version, true);
  }

  private static ByteBuffer body(byte[] bytes) {
    if (!recognises(bytes)) {
      throw new IllegalArgumentException("not a rank report: it does not start with DVTR");
    }
    ByteBuffer whole = ByteBuffer.wrap(bytes);
    if (bytes.length >= HEADER && (whole.getInt(4) < 1 || whole.getInt(4) > VERSION)) {
      throw new IllegalArgumentException(
          "the rank report has version %s, and this Dovetail reads versions 1 to %s"
              .formatted(whole.getInt(4), VERSION));
    }
    int length = bytes.length - HEADER - Integer.BYTES;
    if (length < 0 || length < whole.getInt(8)) {
      throw new IllegalArgumentException(
          "the rank report is truncated after " + bytes.length + " bytes");
    }
    if (length != whole.getInt(8) || whole.getInt(HEADER + length) != checksum(bytes)) {
      throw VarintReader.corrupt("its checksum does not match");
    }
    return whole.slice(HEADER, length);
  }

  private static int checksum(byte[] whole) {
    CRC32C crc = new CRC32C();
    crc.update(whole, 0, whole.length - Integer.BYTES);
    return (int) crc.getValue();
  }

  public static void writeFailure(VarintWriter out, FailureData failure) {
    out.text(FAILURE_KINDS.get(failure.kind())).number(failure.rank()).text(failure.text());
  }

  public static FailureData readFailure(VarintReader in) {
    String name = in.text();
    if (!FAILURE_KINDS.contains(name)) {
      throw VarintReader.corrupt("it has an unknown kind of failure");
    }
    return new FailureData(FAILURE_KINDS.indexOf(name), Math.max(-1, in.integer()), in.text());
  }

  private static void writeEvents(VarintWriter out, List<TraceEvent> events) {
    long base = events.isEmpty() ? 0 : events.get(0).start();
    out.number(base)
        .list(
            events,
            event -> {
              out.text(event.category()).text(event.name()).number(event.start() - base);
              out.number(event.nanos()).number(event.waitingNanos()).number(event.lastPeer());
              out.number(event.sentBytes()).flag(event.failed());
            });
  }

  private static List<TraceEvent> readEvents(VarintReader in) {
    long base = in.number();
    return in.list(
        () ->
            new TraceEvent(
                in.text(),
                in.text(),
                in.number() + base,
                in.number(),
                in.number(),
                in.integer(),
                in.number(),
                in.flag()));
  }

  private static void writeFlight(VarintWriter out, FlightData flight) {
    out.number(flight.epoch()).text(flight.kind()).text(flight.name());
    out.number(flight.occurrence()).text(flight.state().name());
    out.real(flight.ageSeconds()).real(flight.seconds());
    out.number(flight.sentBytes()).number(flight.receivedBytes());
    out.list(flight.waitingFor(), peer -> out.number(peer)).text(flight.detail());
  }

  private static FlightData readFlight(VarintReader in) {
    return new FlightData(
        in.number(),
        in.text(),
        in.text(),
        in.number(),
        FlightData.State.valueOf(in.text()),
        in.real(),
        in.real(),
        in.number(),
        in.number(),
        in.list(in::integer),
        in.text());
  }
}
