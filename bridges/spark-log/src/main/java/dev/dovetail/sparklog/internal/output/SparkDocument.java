package dev.dovetail.sparklog.internal.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.StageTotals;
import dev.dovetail.sparklog.internal.model.Traffic;
import dev.dovetail.sparklog.internal.verdict.Scaling;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.TimeUse;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The report as JSON. Times are seconds, and a prediction that cannot be made is left out. */
public final class SparkDocument {
  private final JsonGenerator json;

  private SparkDocument(JsonGenerator json) {
    this.json = json;
  }

  /** Closes the writer. */
  public static void write(SparkReport report, Writer out) throws IOException {
    try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
      new SparkDocument(json).report(report);
      json.writeRaw('\n');
    }
  }

  private void report(SparkReport report) throws IOException {
    Application application = report.application();
    json.writeStartObject();
    json.writeNumberField("format", 1);
    json.writeObjectFieldStart("application");
    fields(
        "name",
        application.name(),
        "id",
        application.id(),
        "spark_version",
        application.sparkVersion(),
        "finished",
        application.finished(),
        "executors",
        application.executors(),
        "seconds",
        seconds((double) (application.end() - application.start())),
        "busy_seconds",
        seconds((double) application.busyMillis()));
    json.writeEndObject();
    json.writeNumberField("lines_left_out", report.linesLeftOut());
    texts("notes", report.notes());
    json.writeArrayFieldStart("stages");
    for (StageTotals stage : application.stages()) {
      json.writeStartObject();
      fields(
          "id",
          stage.id(),
          "attempt",
          stage.attempt(),
          "tasks",
          stage.tasks(),
          "shuffle_write_bytes",
          stage.shuffleWriteBytes(),
          "shuffle_read_bytes",
          stage.shuffleReadBytes(),
          "spilled_bytes",
          stage.spilledBytes());
      json.writeEndObject();
    }
    json.writeEndArray();
    Map<QueryInfo, SparkQuery> kept = new HashMap<>();
    report.details().forEach(detail -> kept.put(detail.query().info(), detail.query()));
    for (boolean sql : List.of(true, false)) {
      json.writeArrayFieldStart(sql ? "queries" : "jobs");
      for (Verdict verdict : report.verdicts()) {
        if (verdict.query().sql() == sql) {
          query(verdict, kept.get(verdict.query()));
        }
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  private void query(Verdict verdict, @Nullable SparkQuery kept) throws IOException {
    QueryInfo query = verdict.query();
    json.writeStartObject();
    fields(
        "id",
        query.id(),
        "root",
        query.root(),
        "description",
        query.description(),
        "state",
        EnumLabels.of(query.state()),
        "seconds",
        seconds((double) query.millis()));
    if (verdict.replayMillis().isPresent()) {
      fields("replay_seconds", seconds(verdict.replayMillis().getAsDouble()));
    }
    fields("health", EnumLabels.of(verdict.health()), "verdict", verdict.headline());
    json.writeArrayFieldStart("findings");
    for (SparkFinding finding : verdict.findings()) {
      finding(finding);
    }
    json.writeEndArray();
    scaling("half_executors", verdict.half());
    scaling("twice_executors", verdict.twice());
    json.writeObjectFieldStart("time_seconds");
    for (Map.Entry<TimeUse, Double> use : verdict.uses().entrySet()) {
      fields(EnumLabels.of(use.getKey()), seconds(use.getValue() * query.millis()));
    }
    json.writeEndObject();
    json.writeArrayFieldStart("stages");
    for (Verdict.StageSpan stage : verdict.stages()) {
      json.writeStartObject();
      fields(
          "id",
          stage.id(),
          "attempt",
          stage.attempt(),
          "node",
          stage.node(),
          "seconds",
          seconds((double) stage.millis()));
      json.writeEndObject();
    }
    json.writeEndArray();
    if (kept != null) {
      shuffles(kept);
    }
    json.writeEndObject();
  }

  private void finding(SparkFinding finding) throws IOException {
    String executor = finding.executor();
    json.writeStartObject();
    fields(
        "kind",
        finding.cause().kind,
        "cause",
        finding.cause().label(),
        "rank",
        executor.matches("\\d{1,9}") ? Integer.valueOf(executor) : null,
        "executor",
        executor.isEmpty() ? null : executor,
        "host",
        executor.isEmpty() ? null : finding.host(),
        "stage",
        finding.stage() < 0 ? null : finding.stage(),
        "attempt",
        finding.stage() < 0 ? null : finding.attempt(),
        "node",
        finding.node().isEmpty() ? null : finding.node(),
        "text",
        finding.text(),
        "evidence",
        finding.evidence(),
        "advice",
        finding.advice(),
        "estimated",
        finding.estimated(),
        "seconds",
        seconds(finding.millis()),
        "saves_seconds",
        seconds(finding.savesMillis()),
        "seconds_after",
        seconds(finding.millisAfter()));
    json.writeEndObject();
  }

  private void scaling(String name, Optional<Scaling> scaling) throws IOException {
    if (scaling.isPresent()) {
      json.writeObjectFieldStart(name);
      fields(
          "executors",
          scaling.get().executors(),
          "estimated_seconds",
          seconds(scaling.get().millis()));
      json.writeEndObject();
    }
  }

  private void shuffles(SparkQuery query) throws IOException {
    json.writeArrayFieldStart("shuffles");
    for (Stage stage : query.stages()) {
      for (Traffic traffic : stage.traffic()) {
        json.writeStartObject();
        fields(
            "from_stage",
            traffic.writerStage() < 0 ? null : traffic.writerStage(),
            "to_stage",
            stage.id(),
            "to_attempt",
            stage.attempt(),
            "estimated",
            traffic.estimated());
        texts("executors", traffic.executors());
        json.writeArrayFieldStart("traffic_bytes");
        for (long[] row : traffic.bytes()) {
          json.writeArray(row, 0, row.length);
        }
        json.writeEndArray();
        json.writeEndObject();
      }
    }
    json.writeEndArray();
  }

  private void texts(String name, List<String> texts) throws IOException {
    json.writeFieldName(name);
    json.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }

  /** Names alternate with values. */
  private void fields(@Nullable Object... fields) throws IOException {
    for (int i = 0; i < fields.length; i += 2) {
      json.writeObjectField(String.valueOf(fields[i]), fields[i + 1]);
    }
  }

  private static double seconds(double millis) {
    return Math.round(millis) / 1e3;
  }
}
