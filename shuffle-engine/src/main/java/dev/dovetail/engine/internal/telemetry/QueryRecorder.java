package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.event.QueryListener;
import dev.dovetail.engine.internal.telemetry.operator.OperatorCall;
import dev.dovetail.engine.internal.telemetry.operator.OperatorTree;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.engine.internal.telemetry.trace.StretchSample;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.QueryData;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.SpanData;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.internal.Catalogue;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records one query on one rank, and makes its report. Any thread may call it. */
public final class QueryRecorder implements QueryListener {
  /** A query's snapshot has these even if it recorded none. */
  private static final List<Metric> ALWAYS_PRESENT =
      List.of(
          Catalogue.SHUFFLE_PAYLOAD_SEND,
          Catalogue.SHUFFLE_PAYLOAD_RECV,
          Catalogue.SHUFFLE_PAYLOAD_LOCAL,
          Catalogue.SHUFFLE_PARTITION_SIZE,
          Catalogue.OPERATIONS,
          Catalogue.OPERATION_DURATION,
          Catalogue.WAIT,
          Catalogue.INSERT_BLOCKED,
          Catalogue.MEMORY_WAIT,
          Catalogue.COPY_HOST_TO_DISK,
          Catalogue.COPY_DISK_TO_HOST);

  public final OperatorTree tree;
  final String name;
  final Share share = new Share();
  final StretchSample sample = StretchSample.ofQuery();
  final QuerySums sums;

  /** Rank 0's number for it, or 0 until that rank's opening has arrived. */
  volatile int number;

  int ownNumber;

  private final int epoch;
  private final Recorders rank;
  private final QueryHistory history;
  private final Consumer<Failure> log;
  private long openedAt;
  private String ownContext = "";
  private volatile Map.@Nullable Entry<Integer, String> lowestPeersContext;
  private long nanos;
  private volatile @Nullable Failure failure;
  private volatile boolean closed;
  private boolean failureTold;

  QueryRecorder(
      String name,
      int epoch,
      Account account,
      Recorders rank,
      QueryHistory history,
      Consumer<Failure> log) {
    this.name = name;
    this.epoch = epoch;
    this.rank = rank;
    this.history = history;
    this.log = log;
    this.tree = new OperatorTree(name, account);
    this.sums = new QuerySums(rank.ranks());
    account.recordInto(share);
  }

  @Override
  public void opened(int opener, int openersNumber, String traceContext) {
    if (opener == 0) {
      number = openersNumber;
    }
    Map.Entry<Integer, String> lowest = lowestPeersContext;
    if (opener == rank.rank()) {
      ownNumber = openersNumber;
      ownContext = traceContext;
      openedAt = rank.clock().getAsLong();
      tree.root.beganAt(openedAt);
      sample.begin(openedAt);
      history.opened(this);
    } else if (!traceContext.isEmpty() && (lowest == null || opener < lowest.getKey())) {
      lowestPeersContext = Map.entry(opener, traceContext);
    }
  }

  @Override
  public OperationListener operationSeen(String operation, OperationKind kind, int inEpoch) {
    OperationTrace trace = new OperationTrace(operation, kind, inEpoch, rank.ranks());
    trace.query = name;
    return new OperationRecorder(rank, trace, this);
  }

  @Override
  public void failed(Failure cause) {
    if (!closed) {
      failure = cause;
      log.accept(cause);
      tellFailure(cause);
    }
  }

  /** Returns who hears of an operation that begins in a span. */
  public CallerListener listenerOf(OperatorCall operation) {
    return new QueryCaller(this, operation, rank);
  }

  /** What the program does with a gathered report is no part of the query. */
  public void endWork() {
    rank.profiler().tracer().endQuery(sample, rank.clock().getAsLong(), true);
  }

  /** This rank has closed it. */
  public void close(@Nullable Failure outcome) {
    long now = rank.clock().getAsLong();
    closed = true;
    failure = outcome;
    if (outcome != null) {
      tellFailure(outcome);
    }
    rank.profiler().tracer().endQuery(sample, now, false);
    tree.close(now, outcome != null);
    nanos = Math.max(0, now - openedAt);
    history.closed(this, outcome != null);
    if (!rank.listeners().isEmpty()) {
      rank.listeners().queryEnded(this::report);
    }
  }

  public Snapshot snapshot() {
    Snapshot.Builder present = Snapshot.builder();
    ALWAYS_PRESENT.forEach(metric -> present.add(metric, Map.of()));
    List<Snapshot> parts = new ArrayList<>(tree.statistics());
    parts.add(present.build());
    parts.add(share.snapshot());
    return Snapshot.merge(parts);
  }

  public RankReport report() {
    return RankReport.fromBytes(RankCodec.encode(toData()));
  }

  RankUpdate.QueryState state() {
    boolean running = !closed;
    return new RankUpdate.QueryState(
        epoch,
        number,
        name,
        running,
        failure != null,
        running || nanos == 0 ? rank.clock().getAsLong() - openedAt : nanos);
  }

  /** Returns how long it was open, once it is closed. */
  long nanos() {
    return nanos;
  }

  public RankData toData() {
    CallTrace trace = rank.profiler().tracer().copy(sample);
    long now = rank.clock().getAsLong();
    Map<Integer, String> contexts = new TreeMap<>();
    Optional.ofNullable(lowestPeersContext)
        .ifPresent(entry -> contexts.put(entry.getKey(), entry.getValue()));
    if (!ownContext.isEmpty()) {
      contexts.put(rank.rank(), ownContext);
    }
    QueryData query =
        tree.toData(
            number, now, Instant.EPOCH.until(Instant.now(), ChronoUnit.NANOS) - now, contexts);
    long elapsed = query.spans().get(0).nanos();
    Failure outcome = failure;
    return new RankData(
        rank.rank(),
        rank.ranks(),
        epoch,
        1,
        tree.root.account().usage(),
        snapshot(),
        Snapshot.empty(),
        outcome == null ? null : Profiler.toData(outcome),
        elapsed / 1e9,
        0,
        0,
        rank.profiler().profileOf(sums.sentBytes.clone(), sums.freeze(elapsed), activity(query)),
        List.of(),
        List.of(),
        query.droppedSpans(),
        trace,
        query,
        List.of());
  }

  private synchronized void tellFailure(Failure cause) {
    if (!failureTold) {
      failureTold = true;
      rank.listeners().failed(name, cause);
    }
  }

  private static Activity activity(QueryData query) {
    Activity activity = new Activity(query.start());
    for (SpanData span : query.spans()) {
      if (query.operators().get(span.operator()).isOperation()) {
        long end = span.start() + span.nanos();
        activity.add(Activity.Track.INSERTING, span.start(), end - span.waitingNanos());
        activity.add(Activity.Track.WAITING, end - span.waitingNanos(), end);
      }
    }
    return activity;
  }
}
