package dev.dovetail.sparklog.internal.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event in Spark's JSON, or an object within one. Only the fields listed here are read at all,
 * so an application's settings, which can hold secrets, cannot reach any output.
 */
public final class Event {
  /** An event lacks a number without which it means nothing. */
  public static final class MissingFieldException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MissingFieldException(String name) {
      super("an event has no number called " + name);
    }
  }

  /** A plan nests two levels for each node. */
  private static final int MAX_DEPTH = 2500;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Longer texts are cut. */
  private static final int MAX_TEXT = 300;

  private static final Event EMPTY = new Event(Map.of());
  private static final Set<String> TOP =
      Set.of(
          "Event",
          "Spark Version",
          "App Name",
          "App ID",
          "Timestamp",
          "Spark Properties",
          "Executor ID",
          "Executor Info",
          "Resource Profile Id",
          "Task Resource Requests",
          "Job ID",
          "Submission Time",
          "Completion Time",
          "Job Result",
          "Stage Infos",
          "Stage Info",
          "Properties",
          "Stage ID",
          "Stage Attempt ID",
          "Task End Reason",
          "Task Info",
          "Task Metrics",
          "executionId",
          "rootExecutionId",
          "description",
          "time",
          "errorMessage",
          "sparkPlanInfo");
  private static final Set<String> STAGE =
      Set.of(
          "Stage ID",
          "Stage Attempt ID",
          "Stage Name",
          "Number of Tasks",
          "RDD Info",
          "Parent IDs",
          "Submission Time",
          "Completion Time",
          "Failure Reason",
          "Accumulables");
  private static final Set<String> PLAN = Set.of("nodeName", "simpleString", "children", "metrics");

  /** By the name of an object's field: the fields that are read of it. */
  private static final Map<String, Set<String>> NESTED =
      Map.ofEntries(
          Map.entry(
              "Spark Properties", Set.of("spark.task.cpus", "spark.dynamicAllocation.enabled")),
          Map.entry("Properties", Set.of("spark.sql.execution.id", "spark.job.description")),
          Map.entry(
              "Executor Info", Set.of("Host", "Total Cores", "Resource Profile Id", "Resources")),
          Map.entry("Resources", Set.of("gpu")),
          Map.entry("Task Resource Requests", Set.of("cpus", "gpu")),
          Map.entry("cpus", Set.of("Amount")),
          Map.entry("gpu", Set.of("Amount", "addresses")),
          Map.entry("Job Result", Set.of("Result")),
          Map.entry("Stage Infos", STAGE),
          Map.entry("Stage Info", STAGE),
          Map.entry("RDD Info", Set.of("RDD ID")),
          Map.entry("Accumulables", Set.of("ID", "Value")),
          Map.entry("Task End Reason", Set.of("Reason", "Class Name")),
          Map.entry(
              "Task Info",
              Set.of(
                  "Task ID",
                  "Index",
                  "Launch Time",
                  "Executor ID",
                  "Host",
                  "Speculative",
                  "Finish Time")),
          Map.entry(
              "Task Metrics",
              Set.of(
                  "Executor Run Time",
                  "Executor CPU Time",
                  "JVM GC Time",
                  "Memory Bytes Spilled",
                  "Disk Bytes Spilled",
                  "Shuffle Read Metrics",
                  "Shuffle Write Metrics",
                  "Input Metrics",
                  "Output Metrics")),
          Map.entry(
              "Shuffle Read Metrics",
              Set.of(
                  "Fetch Wait Time",
                  "Remote Bytes Read",
                  "Local Bytes Read",
                  "Total Records Read")),
          Map.entry(
              "Shuffle Write Metrics",
              Set.of("Shuffle Bytes Written", "Shuffle Write Time", "Shuffle Records Written")),
          Map.entry("Input Metrics", Set.of("Bytes Read", "Records Read")),
          Map.entry("Output Metrics", Set.of("Records Written")),
          Map.entry("sparkPlanInfo", PLAN),
          Map.entry("children", PLAN),
          Map.entry("metrics", Set.of("name", "accumulatorId")));

  private final Map<String, Object> fields;

  private Event(Map<String, Object> fields) {
    this.fields = fields;
  }

  /** Returns the event on one line, or null if the line is blank. */
  public static @Nullable Event parse(InputStream line) throws IOException {
    try (JsonParser json = JSON.createParser(line)) {
      return json.nextToken() == null ? null : parse(json);
    }
  }

  public static Event parse(String text) throws IOException {
    try (JsonParser json = JSON.createParser(text)) {
      json.nextToken();
      return parse(json);
    }
  }

  private static Event parse(JsonParser json) throws IOException {
    Event event = json.currentToken() == JsonToken.START_OBJECT ? object(json, TOP) : EMPTY;
    if (!event.has("Event") || json.nextToken() != null) {
      throw new JsonParseException(json, "not one event");
    }
    return event;
  }

  private static Event object(JsonParser json, Set<String> wanted) throws IOException {
    Map<String, Object> fields = new HashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (json.nextToken() != JsonToken.VALUE_NULL && wanted.contains(name)) {
        fields.put(name, value(json, name));
      } else {
        json.skipChildren();
      }
    }
    return new Event(fields);
  }

  private static Object value(JsonParser json, String name) throws IOException {
    return switch (json.currentToken()) {
      case START_OBJECT -> object(json, NESTED.getOrDefault(name, Set.of()));
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(json, name));
        }
        yield items;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
      default -> {
        String text = json.getText();
        yield text.length() <= MAX_TEXT
            ? text
            : text.substring(0, text.offsetByCodePoints(MAX_TEXT + 1, -1)) + "...";
      }
    };
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  String text(String name) {
    return String.valueOf(fields.getOrDefault(name, ""));
  }

  /** Returns a number that the event must have, or throws {@link MissingFieldException}. */
  long required(String name) {
    if (fields.get(name) instanceof Number number) {
      return number.longValue();
    }
    throw new MissingFieldException(name);
  }

  /** Spark writes some numbers as text. */
  double real(String name, double absent) {
    Object value = fields.get(name);
    try {
      return value instanceof String text
          ? Double.parseDouble(text)
          : value instanceof Number number ? number.doubleValue() : absent;
    } catch (NumberFormatException e) {
      return absent;
    }
  }

  long number(String name, long absent) {
    return fields.get(name) instanceof Number number
        ? number.longValue()
        : (long) real(name, (double) absent);
  }

  long number(String name) {
    return number(name, 0);
  }

  /** Returns an empty object if there is none. */
  Event child(String name) {
    return fields.get(name) instanceof Event child ? child : EMPTY;
  }

  <T> List<T> list(String name, Class<T> type) {
    return fields.get(name) instanceof List<?> items
        ? items.stream().filter(type::isInstance).map(type::cast).toList()
        : List.of();
  }
}
