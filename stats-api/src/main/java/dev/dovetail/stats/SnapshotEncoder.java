package dev.dovetail.stats;

import dev.dovetail.stats.internal.schema.VarintBuffer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * Writes the binary form of a snapshot.
 *
 * <pre>
 * 0        4          5              9        length - 4
 * | "DVST" | version  | total length | body   | CRC32C of all before it |   (big-endian)
 *
 * body      = list(statistic) list(memory record) list(report entry)
 * statistic = name kind unit help list(list(key value) count sum min max list(bucket))
 * memory    = name calls peak total globalPeak
 * entry     = title format list(name)
 * </pre>
 *
 * <p>A number is an unsigned base-128 varint, a list starts with its size, and a text or a sum (in
 * two's complement) with its length in bytes. A kind, unit or format is its place in the lists
 * below, which may only grow. Buckets run from that of the min to that of the max.
 */
final class SnapshotEncoder {
  static final int MAGIC = 0x44565354;
  static final int VERSION = 1;
  static final int LENGTH_OFFSET = 5;
  static final int HEADER_BYTES = 9;
  static final List<Kind> KINDS = List.of(Kind.COUNTER, Kind.GAUGE, Kind.DISTRIBUTION);
  static final List<Unit> UNITS = List.of(Unit.COUNT, Unit.BYTES, Unit.NANOSECONDS);
  static final List<ReportEntry.Format> FORMATS =
      List.of(
          ReportEntry.Format.PLAIN,
          ReportEntry.Format.BYTES,
          ReportEntry.Format.DURATION,
          ReportEntry.Format.HIT_RATE,
          ReportEntry.Format.THROUGHPUT);

  private final VarintBuffer out = new VarintBuffer();

  private SnapshotEncoder() {}

  static byte[] encode(Snapshot snapshot) {
    SnapshotEncoder encoder = new SnapshotEncoder();
    encoder.body(snapshot);
    byte[] body = encoder.out.toBytes();
    ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + body.length + Integer.BYTES);
    frame.putInt(MAGIC).put((byte) VERSION).putInt(frame.capacity()).put(body);
    return frame.putInt(checksum(frame.array())).array();
  }

  /** The checksum of all but the last four bytes. */
  static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - Integer.BYTES);
    return (int) crc.getValue();
  }

  private void body(Snapshot snapshot) {
    number(snapshot.names().size());
    for (String name : snapshot.names()) {
      Metric metric = snapshot.metric(name);
      text(name);
      number(KINDS.indexOf(metric.kind()));
      number(UNITS.indexOf(metric.unit()));
      text(metric.help());
      Map<Labels, Summary> series = snapshot.series(name);
      number(series.size());
      series.forEach(this::series);
    }
    number(snapshot.memoryRecords().size());
    snapshot.memoryRecords().forEach(this::memoryRecord);
    number(snapshot.reportEntries().size());
    for (ReportEntry entry : snapshot.reportEntries()) {
      text(entry.title());
      number(FORMATS.indexOf(entry.format()));
      number(entry.statistics().size());
      entry.statistics().forEach(this::text);
    }
  }

  private void series(Labels labels, Summary summary) {
    Map<String, String> pairs = labels.asMap();
    number(pairs.size());
    pairs.forEach(
        (key, value) -> {
          text(key);
          text(value);
        });
    number(summary.count());
    bytes(summary.wideSum().toByteArray());
    number(summary.min());
    number(summary.max());
    number(summary.denseBuckets().length);
    for (long bucket : summary.denseBuckets()) {
      number(bucket);
    }
  }

  private void memoryRecord(String name, MemoryRecord record) {
    text(name);
    number(record.calls());
    number(record.peakBytes());
    number(record.totalBytes());
    number(record.globalPeakBytes());
  }

  private void text(String text) {
    bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  private void bytes(byte[] bytes) {
    number(bytes.length);
    out.append(bytes);
  }

  private void number(long number) {

    out.unsigned(number);
  }
}
