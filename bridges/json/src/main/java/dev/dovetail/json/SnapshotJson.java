package dev.dovetail.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.MemoryRecord;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.ReportEntry;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;

/**
 * A snapshot as JSON that extends rapidsmpf's. Any thread may call it.
 *
 * <p>A statistic's {@code count}, {@code value}, {@code min} and {@code max} cover all its labels,
 * with durations in seconds. Its {@code series} hold whole numbers only, so a snapshot comes back
 * exactly even through a parser that reads fractions as doubles.
 */
public final class SnapshotJson {
  static final int FORMAT = 1;

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private SnapshotJson() {}

  /** The snapshot as indented JSON text. */
  public static String toJson(Snapshot snapshot) {
    return indented(toNode(snapshot));
  }

  private static String indented(JsonNode node) {
    try {
      return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(node);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void indent(JsonNode node, Writer out) throws IOException {
    MAPPER
        .writerWithDefaultPrettyPrinter()
        .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
        .writeValue(out, node);
  }

  /**
   * Reads what {@link #toJson} wrote.
   *
   * @throws IllegalArgumentException with the reason, if the text is truncated, corrupt or newer
   */
  public static Snapshot fromJson(String json) {
    try {
      return fromNode(MAPPER.readTree(json));
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String where =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw new IllegalArgumentException(
          "truncated or corrupt snapshot" + where + ": " + e.getOriginalMessage(), e);
    }
  }

  /** The snapshot as a new tree, which the caller owns, to embed in a larger document. */
  public static ObjectNode toNode(Snapshot snapshot) {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    ObjectNode statistics = root.putObject("statistics");
    for (String name : snapshot.names()) {
      writeStatistic(statistics.putObject(name), snapshot, snapshot.metric(name));
    }
    ObjectNode records = root.putObject("memory_records");
    for (var scope : snapshot.memoryRecords().entrySet()) {
      MemoryRecord record = scope.getValue();
      ObjectNode node = records.putObject(scope.getKey()).put("num_calls", record.calls());
      node.put("peak_bytes", record.peakBytes()).put("total_bytes", record.totalBytes());
      node.put("global_peak_bytes", record.globalPeakBytes());
    }
    ObjectNode entries = root.putObject("report_entries");
    for (ReportEntry entry : snapshot.reportEntries()) {
      ObjectNode node = entries.putObject(entry.title()).put("format", nameOf(entry.format()));
      entry.statistics().forEach(node.putArray("statistics")::add);
    }
    return root;
  }

  /**
   * Reads what {@link #toNode} made. Fields that it does not know are ignored.
   *
   * @throws IllegalArgumentException with the reason, if the tree is corrupt or newer
   */
  public static Snapshot fromNode(JsonNode node) {
    return SnapshotReader.read(node);
  }

  private static void writeStatistic(ObjectNode node, Snapshot snapshot, Metric metric) {
    Unit unit = metric.unit();
    Summary total = snapshot.get(metric.name());
    node.put("count", total.count());
    node.set("value", inBaseUnit(unit, total.wideSum()));
    node.set("min", inBaseUnit(unit, BigInteger.valueOf(total.min())));
    node.set("max", inBaseUnit(unit, BigInteger.valueOf(total.max())));
    node.put("kind", nameOf(metric.kind())).put("unit", unitName(unit)).put("help", metric.help());
    ArrayNode series = node.putArray("series");
    snapshot
        .series(metric.name())
        .forEach((labels, summary) -> writeSeries(series.addObject(), metric, labels, summary));
  }

  private static void writeSeries(ObjectNode node, Metric metric, Labels labels, Summary summary) {
    String suffix = seriesSuffix(metric.unit());
    labels.asMap().forEach(node.putObject("labels")::put);
    node.put("count", summary.count())
        .put("sum" + suffix, summary.wideSum())
        .put("min" + suffix, summary.min())
        .put("max" + suffix, summary.max());
    if (metric.kind() == Kind.DISTRIBUTION) {
      ObjectNode buckets = node.putObject("buckets" + suffix);
      summary.buckets().forEach((bound, count) -> buckets.put(bound.toString(), count));
    }
  }

  static JsonNode inBaseUnit(Unit unit, BigInteger value) {
    if (unit != Unit.NANOSECONDS) {
      return value.bitLength() < Long.SIZE
          ? JsonNodeFactory.instance.numberNode(value.longValue())
          : JsonNodeFactory.instance.numberNode(value);
    }
    BigDecimal seconds = new BigDecimal(value, 9).stripTrailingZeros();
    return JsonNodeFactory.instance.numberNode(seconds.setScale(Math.max(1, seconds.scale())));
  }

  static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String unitName(Unit unit) {
    return unit == Unit.NANOSECONDS ? "seconds" : nameOf(unit);
  }

  static String seriesSuffix(Unit unit) {
    return unit == Unit.NANOSECONDS ? "_nanos" : "";
  }
}
