package dev.dovetail.stats;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads what {@link SnapshotEncoder} wrote, and validates all of it. Every size is checked against
 * the bytes that remain, so memory and time stay in proportion to the input.
 */
final class SnapshotDecoder {
  private static final int MAX_SUM_BYTES = 16;

  private final ByteBuffer in;
  private final Snapshot.Builder builder = Snapshot.builder();

  private SnapshotDecoder(ByteBuffer in) {
    this.in = in;
  }

  static Snapshot decode(byte[] bytes) {
    checkFrame(bytes);
    int bodyBytes = bytes.length - SnapshotEncoder.HEADER_BYTES - Integer.BYTES;
    try {
      return new SnapshotDecoder(ByteBuffer.wrap(bytes, SnapshotEncoder.HEADER_BYTES, bodyBytes))
          .body();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("corrupt snapshot: " + e.getMessage(), e);
    }
  }

  private static void checkFrame(byte[] bytes) {
    ByteBuffer frame = ByteBuffer.wrap(bytes);
    if (bytes.length >= Integer.BYTES && frame.getInt(0) != SnapshotEncoder.MAGIC) {
      throw new IllegalArgumentException("not a snapshot: it does not start with DVST");
    }
    if (bytes.length < SnapshotEncoder.HEADER_BYTES + Integer.BYTES) {
      throw new IllegalArgumentException("truncated snapshot: only " + bytes.length + " bytes");
    }
    int version = Byte.toUnsignedInt(bytes[Integer.BYTES]);
    if (version != SnapshotEncoder.VERSION) {
      throw new IllegalArgumentException(
          "%s snapshot: it has version %s, and this Dovetail reads version %s"
              .formatted(version == 0 ? "corrupt" : "newer", version, SnapshotEncoder.VERSION));
    }
    long length = Integer.toUnsignedLong(frame.getInt(SnapshotEncoder.LENGTH_OFFSET));
    if (length != bytes.length) {
      throw new IllegalArgumentException(
          "%s snapshot: it has %s bytes and declares %s"
              .formatted(length > bytes.length ? "truncated" : "corrupt", bytes.length, length));
    }
    if (frame.getInt(bytes.length - Integer.BYTES) != SnapshotEncoder.checksum(bytes)) {
      throw new IllegalArgumentException("corrupt snapshot: its checksum does not match");
    }
  }

  private Snapshot body() {
    for (int left = size(); left > 0; left--) {
      statistic();
    }
    for (int left = size(); left > 0; left--) {
      builder.add(text(), new MemoryRecord(number(), number(), number(), number()));
    }
    for (int left = size(); left > 0; left--) {
      String title = text();
      ReportEntry.Format format = oneOf(SnapshotEncoder.FORMATS, "format");
      List<String> names = new ArrayList<>();
      for (int i = sizeAtMost(64); i > 0; i--) {
        names.add(text());
      }
      builder.add(new ReportEntry(title, format, names));
    }
    if (in.hasRemaining()) {
      throw new IllegalArgumentException(in.remaining() + " bytes follow its end");
    }
    return builder.build();
  }

  private void statistic() {
    Metric metric =
        new Metric(
            text(),
            oneOf(SnapshotEncoder.KINDS, "kind"),
            oneOf(SnapshotEncoder.UNITS, "unit"),
            text());
    Map<Labels, Summary> series = new LinkedHashMap<>();
    for (int left = size(); left > 0; left--) {
      Labels labels = Labels.none();
      for (int i = size(); i > 0; i--) {
        labels = labels.with(text(), text());
      }
      if (series.put(labels, summary()) != null) {
        throw new IllegalArgumentException(UserText.quote(metric.name()) + " has a series twice");
      }
    }
    builder.add(metric, series);
  }

  private Summary summary() {
    long count = number();
    byte[] sum = new byte[sizeAtMost(MAX_SUM_BYTES)];
    if (sum.length == 0) {
      throw new IllegalArgumentException("a sum is missing");
    }
    in.get(sum);
    long min = number();
    long max = number();
    long[] buckets = new long[sizeAtMost(Buckets.COUNT)];
    Arrays.setAll(buckets, unused -> number());
    return SummaryCheck.checked(count, new BigInteger(sum), min, max, buckets);
  }

  private <T> T oneOf(List<T> choices, String what) {
    long code = number();
    if (code < 0 || code >= choices.size()) {
      throw new IllegalArgumentException("unknown " + what + " " + code);
    }
    return choices.get((int) code);
  }

  private String text() {
    int length = sizeAtMost(3 * UserText.MAX_TEXT_LENGTH);
    int start = in.position();
    in.position(start + length);
    String text = new String(in.array(), in.arrayOffset() + start, length, StandardCharsets.UTF_8);
    // Bad bytes become U+FFFD, which does not encode back to them.
    if (text.indexOf(0xFFFD) >= 0
        && !ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8))
            .equals(in.slice(start, length))) {
      throw new IllegalArgumentException("a text is not UTF-8");
    }
    return text;
  }

  private int size() {
    return sizeAtMost(Integer.MAX_VALUE);
  }

  /** The size of something whose elements each take at least a byte. */
  private int sizeAtMost(int limit) {
    long size = number();
    int most = Math.min(limit, in.remaining());
    if (size < 0 || size > most) {
      throw new IllegalArgumentException(
          "it declares a size of %s where at most %s fits"
              .formatted(Long.toUnsignedString(size), most));
    }
    return (int) size;
  }

  private long number() {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
      byte next = in.get();
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw new IllegalArgumentException("a number does not end");
  }
}
