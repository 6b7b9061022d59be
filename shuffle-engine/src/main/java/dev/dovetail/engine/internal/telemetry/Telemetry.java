package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.event.QueryListener;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.telemetry.operator.OpenSpans;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.telemetry.trace.CallTracer;
import dev.dovetail.engine.internal.telemetry.trace.OperationTrace;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.EnumLabels;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records what one rank's protocol reports: into the statistics, the profile, the log and dumps.
 */
public final class Telemetry implements EngineListener {
  public final Listeners listeners;
  public final OpenSpans spans = new OpenSpans();
  private final Statistics statistics;
  private final Recorders recorders;
  private final QueryHistory queries;
  private final Consumer<Failure> queryLog;
  private final int rank;
  private final int ranks;

  private final LongSupplier memoryWaitNanos;
  private final Executor helper;
  private final Profiler profiler;
  private final CallTracer tracer;
  private final LifecycleLog log;
  private final ReportFiles files;
  private final LoopMeters loop;
  private final TrafficMeters traffic;
  private final OperationMeters operations;
  private final CompressionMeters compression;
  private final Map<BlockCause, LongConsumer> blocked = new EnumMap<>(BlockCause.class);
  private final Counter resets;
  private final Counter peersLost;
  private long recordedMemoryWaitNanos;
  private @Nullable Failure unreportedFailure;
  private Snapshot closedWindow = Snapshot.empty();
  private volatile @Nullable Stall stall;

  /**
   * Registers the engine's statistics.
   *
   * @param memoryWaitNanos the running total of threads' waits for memory
   * @param helper runs what may block
   * @param callbacks runs users' listeners
   */
  public Telemetry(
      Statistics statistics,
      int rank,
      int ranks,
      LongSupplier clock,
      LongSupplier memoryWaitNanos,
      Executor helper,
      Executor callbacks,
      Profiler profiler,
      LifecycleLog log,
      ReportFiles files) {
    this.statistics = statistics;
    this.rank = rank;
    this.ranks = ranks;

    this.memoryWaitNanos = memoryWaitNanos;
    this.helper = helper;
    this.profiler = profiler;
    this.tracer = profiler.tracer();
    this.log = log;
    this.files = files;
    this.loop = new LoopMeters(statistics, ranks, clock);
    this.traffic = new TrafficMeters(statistics, rank, ranks);
    this.operations = new OperationMeters(statistics);
    this.compression = new CompressionMeters(statistics);
    this.listeners = new Listeners(rank, statistics, callbacks);
    this.recorders = new Recorders(rank, ranks, clock, operations, traffic, profiler, listeners);
    this.queries = new QueryHistory(statistics);
    this.queryLog = failure -> helper.execute(() -> log.queryFailed(failure));
    tracer.setOpenQueries(queries::openSamples);
    this.resets = statistics.counter(Catalogue.ENGINE_RESETS);
    this.peersLost = statistics.counter(Catalogue.PEERS_LOST);
    for (BlockCause cause : BlockCause.values()) {
      blocked.put(
          cause,
          cause == BlockCause.DISK
              ? nanos -> traffic.waited(null, rank, WaitCause.DISK, nanos)
              : blockedTime(statistics, cause)::add);
    }
  }

  /** Returns the counter of threads' waits of a cause, other than the disk. */
  public static Counter blockedTime(Statistics statistics, BlockCause cause) {
    return cause == BlockCause.BACKPRESSURE
        ? statistics.counter(Catalogue.INSERT_BLOCKED)
        : statistics.counter(Catalogue.THREAD_BLOCKED, Labels.of("cause", EnumLabels.of(cause)));
  }

  /** Before the loop starts: adds a gauge, until the loop stops. */
  public void watch(Metric metric, LongSupplier value) {
    watch(metric, Labels.none(), value);
  }

  public void watch(Metric metric, Labels labels, LongSupplier value) {
    loop.watch(metric, labels, value);
  }

  /** Returns the statistics that the loop's cycles are recorded into. Any thread may call it. */
  public Statistics loopStatistics() {
    return loop.cycles.statistics();
  }

  /** Returns the statistics that traffic is recorded into. Any thread may call it. */
  public Statistics trafficStatistics() {
    return traffic.wireSent.statistics();
  }

  /** Returns the statistics that operations are recorded into. Any thread may call it. */
  public Statistics operationStatistics() {
    return operations.of(OperationKind.SHUFFLE).succeeded().statistics();
  }

  /** Returns the reports of the running, latest and slowest queries. Any thread may call it. */
  public List<RankData> keptQueries() {
    return queries.kept().stream().map(QueryRecorder::toData).toList();
  }

  /** Returns those queries in brief. Any thread may call it. */
  public List<RankUpdate.QueryState> queryStates() {
    return queries.kept().stream().map(QueryRecorder::state).toList();
  }

  /** Returns what has waited longest for a peer, if anything does. Any thread may call it. */
  public @Nullable Stall stall() {
    return stall;
  }

  /** Returns the window that the last reset closed. */
  public Snapshot closedWindow() {
    return closedWindow;
  }

  @Override
  public void operationOpening(long serial, String name, long at) {
    profiler.recordCallSite(name);
    tracer.opened(serial, at, null);
  }

  @Override
  public void operationFinishing(long serial, long at) {
    tracer.finished(serial, at, null);
  }

  @Override
  public void waitBegan() {
    tracer.waitBegan();
  }

  @Override
  public void waitEnded(long serial) {
    tracer.waitEnded(serial, null);
  }

  @Override
  public void stageCompleting(long serial) {
    tracer.resumed(serial, null);
  }

  @Override
  public void insertRefused(long serial, int receiver) {
    tracer.insertRefused(serial, receiver);
  }

  @Override
  public OperationListener operationSeen(String name, OperationKind kind, int epoch) {
    OperationTrace trace = new OperationTrace(name, kind, epoch, ranks);
    return new OperationRecorder(recorders, trace, null);
  }

  @Override
  public QueryListener querySeen(String name, int epoch, Account memory) {
    return new QueryRecorder(name, epoch, memory, recorders, queries, queryLog);
  }

  @Override
  public void operationRefused(OperationKind kind, Failure why) {
    operations.of(kind).ended(null, 0, why);
  }

  @Override
  public void messageSent(int peer, int payloadBytes) {
    if (peer != rank) {
      operations.messagesSent.record(payloadBytes);
      traffic.sent(peer, payloadBytes);
      traffic.flush();
    }
    profiler.messageSent(peer, payloadBytes);
  }

  @Override
  public void messageReceived(int peer, int payloadBytes) {
    operations.messagesReceived.record(payloadBytes);
    traffic.received(peer, payloadBytes);
    traffic.flush();
  }

  @Override
  public void messageWaited(int peer, WaitCause cause, long nanos) {
    traffic.waited(null, peer, cause, nanos);
  }

  @Override
  public void threadBlocked(BlockCause cause, long nanos) {
    Objects.requireNonNull(blocked.get(cause)).accept(nanos);
    switch (cause) {
      case BACKPRESSURE -> tracer.blocked(nanos);
      case DISK -> tracer.stalled(nanos);
      case MESSAGE -> tracer.waitedUntraced(nanos);
      case GATHER -> tracer.waitedForGather(nanos);
      default -> {}
    }
  }

  @Override
  public void bytesWritten(long count) {
    traffic.wireSent.add(count);
  }

  @Override
  public void bytesRead(long count) {
    traffic.wireReceived.add(count);
  }

  @Override
  public void compressed(String codec, int plainBytes, int storedBytes, long nanos) {
    compression.compressed(codec, plainBytes, storedBytes, nanos);
  }

  @Override
  public void expanded(String codec, long nanos) {
    compression.expanded(codec, nanos);
  }

  @Override
  public void creditRequested() {
    traffic.offers.increment();
  }

  @Override
  public void clockMeasured(int peer, long offsetNanos, long errorNanos) {
    profiler.clockOffset(peer, offsetNanos, errorNanos);
  }

  @Override
  public void peerLost(int peer) {
    peersLost.increment();
  }

  @Override
  public void firstFailure(Failure failure) {
    unreportedFailure = failure;
    countLostPeer(failure);
  }

  @Override
  public void laterFailure(Failure failure) {
    countLostPeer(failure);
    reportFailure();
    helper.execute(() -> log.failed(failure));
    listeners.failed("", failure);
  }

  @Override
  public void epochEnded() {
    traffic.flush();
    reportFailure();
    resets.increment();
    closedWindow = statistics.withGaugeTimeout(Duration.ZERO).snapshotAndClear();
  }

  @Override
  public void epochReady(int epoch) {
    if (epoch > 0) {
      helper.execute(() -> log.reset(epoch));
    }
  }

  @Override
  public void functionCalled(String name, long nanos) {
    loop.functionCalled(name, nanos);
  }

  @Override
  public void cycleEnded(long beganAt, int openOperations, long oldestBeganAt) {
    traffic.flush();
    loop.cycleEnded(beganAt, openOperations, oldestBeganAt);
    reportFailure();
  }

  @Override
  public void tick(long now, int connectedPeers) {
    loop.setConnected(connectedPeers);
    recordMemoryWait();
    profiler.tick(now);
  }

  @Override
  public void stalled(@Nullable Stall longest) {
    stall = longest;
  }

  @Override
  public void stopped() {
    stall = null;
    traffic.flush();
    recordMemoryWait();
    loop.close();
    reportFailure();
  }

  private void countLostPeer(Failure failure) {
    if (failure.kind() == Failure.Kind.PEER_LOST && failure.rank().orElse(rank) != rank) {
      statistics
          .counter(
              Catalogue.LOST_PEER, Labels.of("peer", Integer.toString(failure.rank().getAsInt())))
          .increment();
    }
  }

  private void recordMemoryWait() {
    long total = memoryWaitNanos.getAsLong();
    traffic.waited(null, rank, WaitCause.MEMORY, total - recordedMemoryWaitNanos);
    recordedMemoryWaitNanos = total;
  }

  /** Due once the operations that a failure ends at once have ended, so that the dump has them. */
  private void reportFailure() {
    Failure failure = unreportedFailure;
    if (failure != null) {
      unreportedFailure = null;
      helper.execute(() -> log.failed(failure));
      listeners.failed("", failure);
      files.dumpFailure(helper);
    }
  }
}
