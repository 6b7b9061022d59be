package dev.dovetail.opentelemetry;

import dev.dovetail.profile.Failure;
import dev.dovetail.profile.OperatorProfile;
import dev.dovetail.profile.QueryProfile;
import dev.dovetail.profile.RankListener;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.SpanRecord;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Exports each query's spans and operations when it is closed. Give one to {@code Engine.listen} on
 * every rank. Any thread may call it.
 *
 * <p>A rank's spans go under the span that was current when it opened the query. If there was none,
 * they go under rank 0's, which starts one if it has none.
 */
public final class QueryTracing implements RankListener {
  /**
   * Beyond this many, the oldest root is ended, since the end of its query must have been missed.
   */
  private static final int MAX_OPEN_ROOTS = 4096;

  private static final String HEADER = "traceparent";
  private static final W3CTraceContextPropagator W3C = W3CTraceContextPropagator.getInstance();
  private static final TextMapGetter<String> GETTER =
      new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String carrier) {
          return List.of(HEADER);
        }

        @Override
        public @Nullable String get(@Nullable String carrier, String key) {
          return key.equals(HEADER) ? carrier : null;
        }
      };

  private final Tracer tracer;
  private final int rank;

  /** The spans that it has started for lack of a current one, by their trace contexts. */
  private final Map<String, Span> roots = new LinkedHashMap<>();

  /** Takes the rank of the engine that it will listen to. */
  public QueryTracing(OpenTelemetry openTelemetry, int rank) {
    this.tracer = openTelemetry.getTracer("dev.dovetail");
    this.rank = rank;
  }

  @Override
  public String traceContext(String query) {
    if (Span.current().getSpanContext().isValid() || rank != 0) {
      return encode(Span.current());
    }
    Span root = tracer.spanBuilder(query).setNoParent().startSpan();
    String context = encode(root);
    synchronized (roots) {
      if (roots.size() == MAX_OPEN_ROOTS) {
        Objects.requireNonNull(roots.remove(roots.keySet().iterator().next())).end();
      }
      roots.put(context, root);
    }
    return context;
  }

  @Override
  public void queryEnded(RankReport report) {
    QueryProfile query = report.query().orElseThrow();
    String shared = query.traceContexts().values().stream().findFirst().orElse("");
    String own = query.traceContexts().getOrDefault(report.rank(), shared);
    List<Span> spans = new ArrayList<>();
    for (SpanRecord record : query.spans()) {
      SpanBuilder builder = builder(query, record);
      if (record.parent() >= 0) {
        builder.setParent(Context.root().with(spans.get(record.parent())));
      } else {
        describeQuery(builder.setParent(decode(own)), query, report.rank());
        SpanContext other = Span.fromContext(decode(shared)).getSpanContext();
        if (!shared.equals(own) && other.isValid()) {
          builder.addLink(other);
        }
      }
      Span span = builder.startSpan();
      if (record.failed()) {
        span.setStatus(StatusCode.ERROR, report.failure().map(Failure::text).orElse(""));
      }
      span.end(record.start().plus(record.duration()));
      spans.add(span);
    }
    endRoot(own, query.spans().get(0));
  }

  private SpanBuilder builder(QueryProfile query, SpanRecord record) {
    return tracer
        .spanBuilder(
            record.kind().equals("span") ? record.name() : record.kind() + " " + record.name())
        .setStartTimestamp(record.start())
        .setAttribute("dovetail.query", query.name())
        .setAttribute("dovetail.rank", record.rank())
        .setAttribute("dovetail.kind", record.kind())
        .setAttribute("dovetail.rows", record.rows())
        .setAttribute("dovetail.bytes", record.bytes());
  }

  private static void describeQuery(SpanBuilder builder, QueryProfile query, int rank) {
    OperatorProfile.Figures figures = Objects.requireNonNull(query.root().byRank().get(rank));
    builder
        .setAttribute("dovetail.waiting_seconds", figures.waitingSeconds())
        .setAttribute("dovetail.spilled_bytes", figures.spilledBytes())
        .setAttribute("dovetail.peak_bytes", figures.peakBytes())
        .setAttribute("dovetail.dropped_spans", query.droppedSpans());
  }

  private void endRoot(String context, SpanRecord query) {
    Span root;
    synchronized (roots) {
      root = roots.remove(context);
    }
    if (root != null) {
      root.setStatus(query.failed() ? StatusCode.ERROR : StatusCode.UNSET)
          .end(query.start().plus(query.duration()));
    }
  }

  private static String encode(Span span) {
    Map<String, String> headers = new HashMap<>();
    W3C.inject(
        Context.root().with(span), headers, (carrier, key, value) -> headers.put(key, value));
    return headers.getOrDefault(HEADER, "");
  }

  private static Context decode(String context) {
    return context.isEmpty() ? Context.root() : W3C.extract(Context.root(), context, GETTER);
  }
}
