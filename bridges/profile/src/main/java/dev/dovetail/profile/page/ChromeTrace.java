package dev.dovetail.profile.page;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.SpanData;
import dev.dovetail.profile.internal.trace.TraceEvent;
import dev.dovetail.profile.internal.view.ReportData;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A run's latest events in Chrome's trace-event format, which Perfetto opens. Each rank is a
 * process, and all are on one clock. Any thread may call it.
 */
public final class ChromeTrace {
  /** A row of a rank's events. Viewers need a row's spans to nest, so overlaps get more rows. */
  private static final class Row {
    private final int id;
    private long busyUntil = Long.MIN_VALUE;

    Row(int id) {
      this.id = id;
    }
  }

  private final RunData run;
  private final JsonGenerator json;
  private final long origin;
  private int rowCount;

  private ChromeTrace(RunData run, JsonGenerator json) {
    this.run = run;
    this.json = json;
    long first = Long.MAX_VALUE;
    for (RankData rank : run.ranks()) {
      for (TraceEvent event : rank.events()) {
        first = Math.min(first, run.commonTime(rank, event.start()));
      }
      for (QueryData query : queries(rank)) {
        first = Math.min(first, run.commonTime(rank, query.start()));
      }
    }
    this.origin = first;
  }

  /** Saves the trace, whole or not at all. */
  public static void write(RunReport run, Path file) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      new ChromeTrace(ReportData.of(run), json).writeRun();
    }
    AtomicFile.write(file, text + "\n");
  }

  private void writeRun() throws IOException {
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ms");
    json.writeObjectFieldStart("otherData");
    json.writeNumberField("format", 1);
    json.writeNumberField(
        "dropped_events", run.ranks().stream().mapToLong(RankData::droppedEvents).sum());
    json.writeEndObject();
    json.writeArrayFieldStart("traceEvents");
    for (RankData rank : run.ranks()) {
      writeRank(rank);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private void writeRank(RankData rank) throws IOException {
    // Viewers keep process 0 for the kernel.
    int process = rank.rank() + 1;
    long dropped = rank.droppedEvents();
    String note = dropped == 0 ? "" : " (" + dropped + " older events dropped)";
    writeName("process_name", process, 0, "rank " + rank.rank() + note);
    Map<String, List<Row>> rows = new HashMap<>();
    for (TraceEvent event :
        rank.events().stream().sorted(Comparator.comparingLong(TraceEvent::start)).toList()) {
      boolean operation = event.isOperation();
      long start = run.commonTime(rank, event.start()) - origin;
      long end = start + event.nanos();
      Row row = freeRow(rows, operation ? "operations" : event.category(), process, start);
      row.busyUntil = end;
      startSpan(process, row, event.category(), event.name(), start, end);
      if (operation) {
        json.writeNumberField("sent_bytes", event.sentBytes());
        json.writeBooleanField("failed", event.failed());
      }
      endEvent();
      if (event.waitingNanos() > 0) {
        String name = event.lastPeer() < 0 ? "waiting" : "waiting for rank " + event.lastPeer();
        startSpan(process, row, "wait", name, end - event.waitingNanos(), end);
        endEvent();
      }
    }
    for (QueryData query : queries(rank)) {
      writeQuery(rank, query, process, rows);
    }
  }

  private static List<QueryData> queries(RankData rank) {
    return Stream.concat(Stream.of(rank), rank.queries().stream())
        .flatMap(report -> Stream.ofNullable(report.query()))
        .sorted(Comparator.comparingLong(QueryData::start))
        .toList();
  }

  private void writeQuery(RankData rank, QueryData query, int process, Map<String, List<Row>> rows)
      throws IOException {
    for (SpanData span :
        query.spans().stream().sorted(Comparator.comparingLong(SpanData::start)).toList()) {
      OperatorData operator = query.operators().get(span.operator());
      long start = run.commonTime(rank, span.start()) - origin;
      Row row = freeRow(rows, "query " + query.name(), process, start);
      row.busyUntil = start + span.nanos();
      startSpan(process, row, operator.kind(), operator.name(), start, row.busyUntil);
      json.writeNumberField("rows", span.rows());
      json.writeNumberField("bytes", span.bytes());
      json.writeBooleanField("failed", span.failed());
      endEvent();
    }
  }

  private Row freeRow(Map<String, List<Row>> rows, String group, int process, long start)
      throws IOException {
    List<Row> ofGroup = rows.computeIfAbsent(group, unused -> new ArrayList<>());
    for (Row row : ofGroup) {
      if (row.busyUntil <= start) {
        return row;
      }
    }
    Row row = new Row(run.rankCount() + ++rowCount);
    ofGroup.add(row);
    writeName("thread_name", process, row.id, group);
    return row;
  }

  private void writeName(String what, int process, int thread, String name) throws IOException {
    startEvent("M", what, process, thread);
    json.writeObjectFieldStart("args");
    json.writeStringField("name", name);
    endEvent();
  }

  /** Leaves the span's {@code args} open. */
  private void startSpan(int process, Row row, String category, String name, long start, long end)
      throws IOException {
    startEvent("X", name, process, row.id);
    json.writeStringField("cat", category);
    // The format counts microseconds.
    json.writeNumberField("ts", BigDecimal.valueOf(start, 3));
    json.writeNumberField("dur", BigDecimal.valueOf(end - start, 3));
    json.writeObjectFieldStart("args");
  }

  private void startEvent(String phase, String name, int process, int thread) throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeStringField("name", name);
    json.writeNumberField("pid", process);
    json.writeNumberField("tid", thread);
  }

  /** Closes the {@code args} and the event. */
  private void endEvent() throws IOException {
    json.writeEndObject();
    json.writeEndObject();
  }
}
