package dev.dovetail.profile.internal.format;

import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.SpanData;
import dev.dovetail.stats.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The saved form of a {@link QueryData}. */
final class QueryCodec {
  /** Bounds the depth of the tree too. */
  private static final int MAX_OPERATORS = 1024;

  private QueryCodec() {}

  static void write(VarintWriter out, QueryData query) {
    out.number(query.number()).flag(query.running()).number(query.wallOffset());
    out.list(
        query.operators(),
        node -> {
          out.number(node.parent())
              .text(node.kind())
              .text(node.name())
              .number(node.calls())
              .number(node.nanos());
          out.number(node.rows()).number(node.bytes()).number(node.waitingNanos());
          out.number(node.spilledBytes())
              .number(node.peakBytes())
              .bytes(node.statistics().toBytes());
        });
    out.number(query.start());
    out.list(
        query.spans(),
        span -> {
          out.number(span.parent())
              .number(span.operator())
              .number(span.start() - query.start())
              .number(span.nanos());
          out.number(span.waitingNanos())
              .number(span.rows())
              .number(span.bytes())
              .flag(span.failed());
        });
    out.number(query.droppedSpans());
    out.list(
        List.copyOf(new TreeMap<>(query.traceContexts()).entrySet()),
        entry -> out.number(entry.getKey()).text(entry.getValue()));
  }

  static QueryData read(VarintReader in, int ranks) {
    int number = in.integer();
    boolean running = in.flag();
    long wallOffset = in.number();
    List<OperatorData> operators =
        in.list(
            () ->
                new OperatorData(
                    in.integer(),
                    in.text(),
                    in.text(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.number(),
                    Snapshot.fromBytes(in.bytes())));
    long start = in.number();
    List<SpanData> spans =
        in.list(
            () ->
                new SpanData(
                    in.integer(),
                    in.between(0, operators.size() - 1),
                    in.number() + start,
                    in.number(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.flag()));
    long dropped = in.number();
    Map<Integer, String> contexts = new TreeMap<>();
    in.list(() -> Map.entry(in.between(0, ranks - 1), in.text()))
        .forEach(entry -> contexts.put(entry.getKey(), entry.getValue()));
    if (operators.size() > MAX_OPERATORS
        || !isTree(operators.stream().map(OperatorData::parent).toList())
        || !isTree(spans.stream().map(SpanData::parent).toList())) {
      throw VarintReader.corrupt("its operators form no tree");
    }
    return new QueryData(number, running, wallOffset, operators, spans, dropped, contexts);
  }

  private static boolean isTree(List<Integer> parents) {
    for (int i = 1; i < parents.size(); i++) {
      if (parents.get(i) < 0 || parents.get(i) >= i) {
        return false;
      }
    }
    return !parents.isEmpty() && parents.get(0) == -1;
  }
}
