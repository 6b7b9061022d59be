package dev.dovetail.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.MemoryRecord;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.ReportEntry;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Turns a JSON tree back into a snapshot, and validates all of it. */
final class SnapshotReader {
  // The value in seconds may have passed through a double.
  private static final double VALUE_TOLERANCE = 1e-12;

  private SnapshotReader() {}

  static Snapshot read(JsonNode root) {
    JsonNode format = root.path("format");
    if (!format.isIntegralNumber() || format.bigIntegerValue().signum() <= 0) {
      throw new IllegalArgumentException("not a Dovetail snapshot: it has no format number");
    }
    if (!format.canConvertToInt() || format.intValue() != SnapshotJson.FORMAT) {
      throw new IllegalArgumentException(
          "newer snapshot: it has format %s, and this Dovetail reads format %s"
              .formatted(format, SnapshotJson.FORMAT));
    }
    try {
      return body(root);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("corrupt snapshot: " + e.getMessage(), e);
    }
  }

  private static Snapshot body(JsonNode root) {
    Snapshot.Builder builder = Snapshot.builder();
    eachMember(root, "statistics", (name, node) -> statistic(builder, name, node));
    eachMember(root, "memory_records", (name, node) -> builder.add(name, memoryRecord(node)));
    eachMember(root, "report_entries", (title, node) -> builder.add(reportEntry(title, node)));
    Snapshot snapshot = builder.build();
    eachMember(root, "statistics", (name, node) -> checkTotals(snapshot, name, node));
    return snapshot;
  }

  private static void statistic(Snapshot.Builder builder, String name, JsonNode node) {
    Kind kind = oneOf(node, "kind", Kind.values(), SnapshotJson::nameOf);
    Unit unit = oneOf(node, "unit", Unit.values(), SnapshotJson::unitName);
    Metric metric = new Metric(name, kind, unit, text(node, "help"));
    Map<Labels, Summary> series = new TreeMap<>();
    for (JsonNode each : field(node, "series", JsonNode::isArray, "an array")) {
      Labels labels = Labels.none();
      JsonNode pairs = object(each, "labels");
      for (Map.Entry<String, JsonNode> pair : pairs.properties()) {
        labels = labels.with(pair.getKey(), text(pairs, pair.getKey()));
      }
      if (series.put(labels, summary(metric, each)) != null) {
        throw new IllegalArgumentException("series " + labels + " appears twice");
      }
    }
    builder.add(metric, series);
  }

  private static Summary summary(Metric metric, JsonNode node) {
    String suffix = SnapshotJson.seriesSuffix(metric.unit());
    Map<Long, Long> buckets = new HashMap<>();
    if (metric.kind() == Kind.DISTRIBUTION) {
      JsonNode counts = object(node, "buckets" + suffix);
      for (Map.Entry<String, JsonNode> bucket : counts.properties()) {
        buckets.put(bound(bucket.getKey()), whole(counts, bucket.getKey()));
      }
    }
    return Summary.of(
        whole(node, "count"),
        field(node, "sum" + suffix, JsonNode::isIntegralNumber, "a whole number").bigIntegerValue(),
        whole(node, "min" + suffix),
        whole(node, "max" + suffix),
        buckets);
  }

  private static long bound(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("a bucket's bound is not a whole number", e);
    }
  }

  /** Other readers see only the totals, so they must agree with the series. */
  private static void checkTotals(Snapshot snapshot, String name, JsonNode node) {
    Summary total = snapshot.get(name);
    double value = field(node, "value", JsonNode::isNumber, "a number").doubleValue();
    double sum =
        SnapshotJson.inBaseUnit(snapshot.metric(name).unit(), total.wideSum()).doubleValue();
    if (whole(node, "count") != total.count()
        || Math.abs(value - sum) > VALUE_TOLERANCE * Math.abs(sum)) {
      throw new IllegalArgumentException("its count or value is not the total of its series");
    }
  }

  private static MemoryRecord memoryRecord(JsonNode node) {
    return new MemoryRecord(
        whole(node, "num_calls"),
        whole(node, "peak_bytes"),
        whole(node, "total_bytes"),
        whole(node, "global_peak_bytes"));
  }

  private static ReportEntry reportEntry(String title, JsonNode node) {
    List<String> names = new ArrayList<>();
    for (JsonNode name : field(node, "statistics", JsonNode::isArray, "an array")) {
      if (!name.isTextual()) {
        throw new IllegalArgumentException("a statistic's name is not a text");
      }
      names.add(name.textValue());
    }
    return new ReportEntry(
        title, oneOf(node, "format", ReportEntry.Format.values(), SnapshotJson::nameOf), names);
  }

  private static void eachMember(JsonNode root, String key, BiConsumer<String, JsonNode> reader) {
    for (Map.Entry<String, JsonNode> member : object(root, key).properties()) {
      try {
        reader.accept(member.getKey(), member.getValue());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            key + "[" + quote(member.getKey()) + "]: " + e.getMessage(), e);
      }
    }
  }

  private static <T> T oneOf(JsonNode node, String key, T[] choices, Function<T, String> nameOf) {
    String text = text(node, key);
    return Arrays.stream(choices)
        .filter(choice -> nameOf.apply(choice).equals(text))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("unknown " + key + " " + quote(text)));
  }

  private static JsonNode object(JsonNode node, String key) {
    return field(node, key, JsonNode::isObject, "an object");
  }

  private static String text(JsonNode node, String key) {
    return field(node, key, JsonNode::isTextual, "a text").textValue();
  }

  private static long whole(JsonNode node, String key) {
    Predicate<JsonNode> fits = value -> value.isIntegralNumber() && value.canConvertToLong();
    return field(node, key, fits, "a whole number of 64 bits").longValue();
  }

  private static JsonNode field(
      JsonNode node, String key, Predicate<JsonNode> fits, String wanted) {
    JsonNode value = node.path(key);
    if (!fits.test(value)) {
      throw new IllegalArgumentException(
          quote(key) + (value.isMissingNode() ? " is missing" : " is not " + wanted));
    }
    return value;
  }

  private static String quote(String text) {
    return JsonNodeFactory.instance.textNode(text).toString();
  }
}
