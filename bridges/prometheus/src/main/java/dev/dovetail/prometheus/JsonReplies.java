package dev.dovetail.prometheus;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.Audit;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.FlightRecord;
import dev.dovetail.profile.RankReport;
import dev.dovetail.prometheus.internal.Replies;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The endpoint's JSON answers. */
final class JsonReplies {
  private static final int FORMAT = 1;
  private static final JsonFactory JSON = new JsonFactory();

  private interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private interface RankFields {
    void write(ExportedRank source, JsonGenerator json) throws IOException;
  }

  private JsonReplies() {}

  static Replies.Body audit(List<ExportedRank> sources) {
    return byRank(sources, JsonReplies::auditFields);
  }

  static Replies.Body flight(List<ExportedRank> sources) {
    return byRank(sources, JsonReplies::flightFields);
  }

  /** The list that Prometheus' HTTP service discovery reads. */
  static Replies.Body targets(List<Engine> engines) {
    return document(
        json -> {
          json.writeStartArray();
          for (var target : Targets.ranksByAddress(engines).entrySet()) {
            String ranks = target.getValue().stream().map(String::valueOf).collect(joining(","));
            json.writeStartObject();
            json.writeArrayFieldStart("targets");
            json.writeString(target.getKey());
            json.writeEndArray();
            texts(json, "labels", Map.of("__meta_dovetail_ranks", ranks));
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  private static Replies.Body byRank(List<ExportedRank> sources, RankFields fields) {
    return document(
        json -> {
          json.writeStartObject();
          json.writeNumberField("format", FORMAT);
          json.writeArrayFieldStart("ranks");
          for (ExportedRank source : sources) {
            json.writeStartObject();
            json.writeNumberField("rank", source.rank());
            texts(json, "labels", source.labels().asMap());
            fields.write(source, json);
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeEndObject();
        });
  }

  private static void auditFields(ExportedRank source, JsonGenerator json) throws IOException {
    Engine engine = source.engine();
    if (engine == null) {
      texts(json, "components", Map.of());
      return;
    }
    Audit audit = engine.audit();
    texts(json, "components", audit.components());
    json.writeNumberField("statistics_instances", audit.statisticsInstances());
  }

  private static void flightFields(ExportedRank source, JsonGenerator json) throws IOException {
    Engine engine = source.engine();
    RankReport report = engine == null ? null : engine.report();
    json.writeFieldName("error");
    if (report != null && report.failure().isPresent()) {
      failure(json, report.failure().get());
    } else {
      json.writeNull();
    }
    json.writeArrayFieldStart("operations");
    if (report != null) {
      for (FlightRecord record : report.flightRecords()) {
        operation(json, record);
      }
    }
    json.writeEndArray();
  }

  private static void failure(JsonGenerator json, Failure failure) throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", EnumLabels.of(failure.kind()));
    json.writeObjectField("rank", failure.rank().isPresent() ? failure.rank().getAsInt() : null);
    json.writeStringField("text", failure.text());
    json.writeEndObject();
  }

  private static void operation(JsonGenerator json, FlightRecord record) throws IOException {
    json.writeStartObject();
    json.writeNumberField("epoch", record.epoch());
    json.writeStringField("kind", record.kind());
    json.writeStringField("name", record.name());
    json.writeNumberField("occurrence", record.occurrence());
    json.writeStringField("state", EnumLabels.of(record.state()));
    json.writeNumberField("age_seconds", record.ageSeconds());
    json.writeNumberField("seconds", record.seconds());
    json.writeNumberField("sent_bytes", record.sentBytes());
    json.writeNumberField("received_bytes", record.receivedBytes());
    json.writeArrayFieldStart("waiting_for");
    for (int rank : record.waitingFor()) {
      json.writeNumber(rank);
    }
    json.writeEndArray();
    json.writeStringField("detail", record.detail());
    json.writeEndObject();
  }

  private static void texts(JsonGenerator json, String name, Map<String, String> texts)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, String> entry : texts.entrySet()) {
      json.writeStringField(entry.getKey(), entry.getValue());
    }
    json.writeEndObject();
  }

  private static Replies.Body document(Content content) {
    return text -> {
      try (JsonGenerator json = JSON.createGenerator(text)) {
        content.writeTo(json);
        json.writeRaw('\n');
      }
    };
  }
}
