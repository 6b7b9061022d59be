package dev.dovetail.profile.page.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes Chrome's trace-event format, which Perfetto opens. Times are nanoseconds. */
public final class TraceWriter implements Closeable {
  /** Viewers need a row's spans to nest, so spans that overlap get more rows. */
  public static final class Row {
    private final int process;
    private final int id;
    private long busyUntil = Long.MIN_VALUE;

    private Row(int process, int id) {
      this.process = process;
      this.id = id;
    }
  }

  private record Group(int process, String name) {}

  private final JsonGenerator json;
  private final Map<Group, List<Row>> rows = new HashMap<>();
  private int lastId;

  /** Processes are numbered from 1 to {@code processes}, since viewers keep 0 for the kernel. */
  public TraceWriter(Writer out, int processes, long droppedEvents) throws IOException {
    lastId = processes;
    json = new JsonFactory().createGenerator(out);
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ms");
    json.writeObjectFieldStart("otherData");
    json.writeNumberField("format", 1);
    json.writeNumberField("dropped_events", droppedEvents);
    json.writeEndObject();
    json.writeArrayFieldStart("traceEvents");
  }

  public void nameProcess(int process, String name) throws IOException {
    writeName("process_name", process, 0, name);
  }

  /** Takes a row of a group for a period. Periods must come in the order of their starts. */
  public Row row(int process, String group, long start, long end) throws IOException {
    List<Row> ofGroup =
        rows.computeIfAbsent(new Group(process, group), unused -> new ArrayList<>());
    Row row = ofGroup.stream().filter(each -> each.busyUntil <= start).findFirst().orElse(null);
    if (row == null) {
      row = new Row(process, ++lastId);
      ofGroup.add(row);
      writeName("thread_name", process, row.id, group);
    }
    row.busyUntil = end;
    return row;
  }

  /** Arguments alternate between a name and a number, boolean or text. */
  public void span(Row row, String category, String name, long start, long end, Object... arguments)
      throws IOException {
    startEvent("X", name, row.process, row.id);
    json.writeStringField("cat", category);
    // The format counts microseconds.
    json.writeNumberField("ts", BigDecimal.valueOf(start, 3));
    json.writeNumberField("dur", BigDecimal.valueOf(end - start, 3));
    endEvent(arguments);
  }

  @Override
  public void close() throws IOException {
    json.writeEndArray();
    json.writeEndObject();
    json.writeRaw('\n');
    json.close();
  }

  private void writeName(String what, int process, int thread, String name) throws IOException {
    startEvent("M", what, process, thread);
    endEvent("name", name);
  }

  private void startEvent(String phase, String name, int process, int thread) throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeStringField("name", name);
    json.writeNumberField("pid", process);
    json.writeNumberField("tid", thread);
  }

  private void endEvent(Object... arguments) throws IOException {
    json.writeObjectFieldStart("args");
    for (int i = 0; i < arguments.length; i += 2) {
      json.writeObjectField(arguments[i].toString(), arguments[i + 1]);
    }
    json.writeEndObject();
    json.writeEndObject();
  }
}
