package dev.dovetail.profile.page;

import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.trace.SpanData;
import dev.dovetail.profile.internal.trace.TraceEvent;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.profile.page.internal.TraceWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A run's latest events in Chrome's trace-event format, which Perfetto opens. Each rank is a
 * process, and all are on one clock. Any thread may call it.
 */
public final class ChromeTrace {
  private final RunData run;
  private final TraceWriter out;
  private final long origin;

  private ChromeTrace(RunData run, TraceWriter out) {
    this.run = run;
    this.out = out;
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

    RunData data = ReportData.of(run);
    AtomicFile.write(
        file,
        text -> {
          try (TraceWriter out =
              new TraceWriter(
                  text,
                  data.rankCount(),
                  data.ranks().stream().mapToLong(RankData::droppedEvents).sum())) {
            ChromeTrace trace = new ChromeTrace(data, out);
            for (RankData rank : data.ranks()) {
              trace.writeRank(rank);
            }
          }
        });
  }

  private void writeRank(RankData rank) throws IOException {
    int process = rank.rank() + 1;
    long dropped = rank.droppedEvents();
    String note = dropped == 0 ? "" : " (" + dropped + " older events dropped)";
    out.nameProcess(process, "rank " + rank.rank() + note);
    for (TraceEvent event :
        rank.events().stream().sorted(Comparator.comparingLong(TraceEvent::start)).toList()) {
      boolean operation = event.isOperation();
      long start = run.commonTime(rank, event.start()) - origin;
      long end = start + event.nanos();
      TraceWriter.Row row =
          out.row(process, operation ? "operations" : event.category(), start, end);
      if (operation) {
        out.span(
            row,
            event.category(),
            event.name(),
            start,
            end,
            "sent_bytes",
            event.sentBytes(),
            "failed",
            event.failed());
      } else {
        out.span(row, event.category(), event.name(), start, end);
      }
      if (event.waitingNanos() > 0) {
        String name = event.lastPeer() < 0 ? "waiting" : "waiting for rank " + event.lastPeer();
        out.span(row, "wait", name, end - event.waitingNanos(), end);
      }
    }
    for (QueryData query : queries(rank)) {
      writeQuery(rank, query, process);
    }
  }

  private static List<QueryData> queries(RankData rank) {
    return Stream.concat(Stream.of(rank), rank.queries().stream())
        .flatMap(report -> Stream.ofNullable(report.query()))
        .sorted(Comparator.comparingLong(QueryData::start))
        .toList();
  }

  private void writeQuery(RankData rank, QueryData query, int process) throws IOException {
    for (SpanData span :
        query.spans().stream().sorted(Comparator.comparingLong(SpanData::start)).toList()) {
      OperatorData operator = query.operators().get(span.operator());
      long start = run.commonTime(rank, span.start()) - origin;
      long end = start + span.nanos();
      out.span(
          out.row(process, "query " + query.name(), start, end),
          operator.kind(),
          operator.name(),
          start,
          end,
          "rows",
          span.rows(),
          "bytes",
          span.bytes(),
          "failed",
          span.failed());
    }
  }
}
