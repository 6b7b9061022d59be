package dev.dovetail.engine;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.config.Identity;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.exchange.Caller;
import dev.dovetail.engine.internal.exchange.QueryScope;
import dev.dovetail.engine.internal.exchange.ReadyEpoch;
import dev.dovetail.engine.internal.lifecycle.EpochRequest;
import dev.dovetail.engine.internal.lifecycle.EpochSettings;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.telemetry.LifecycleLog;
import dev.dovetail.engine.internal.telemetry.ReportFiles;
import dev.dovetail.engine.internal.telemetry.Telemetry;
import dev.dovetail.engine.internal.telemetry.monitor.MonitorClient;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankListener;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job. It injects the caller's one {@link Statistics} into its progress thread,
 * communicator, buffer resource and context. Any thread may call it.
 *
 * <p>A reset replaces the context and the buffer resource, and keeps everything else. Buffers that
 * the user holds stay valid through reset and close, and remain the user's to close.
 */
public final class Engine implements AutoCloseable {
  /** What a reset replaces. */
  private record Epoch(
      Options options, ReadyEpoch ready, BufferResource buffers, Context context) {}

  private static final Duration GAUGE_TIMEOUT = Duration.ofMillis(250);

  final Protocol protocol;
  final Threads threads;
  private final Statistics statistics;
  final Memory memory;
  private final LongSupplier clock;
  private final Profiler profiler;
  private final Telemetry telemetry;
  private final ProgressThread progressThread;
  private final Communicator communicator;
  private final ReportFiles files;
  private final LifecycleLog log;
  private final Registration instancesGauge;
  private final Work<@Nullable Void> started;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile Epoch epoch;
  private volatile @Nullable MonitorClient monitor;

  Engine(Wiring wiring, Statistics statistics, Memory memory, Budget budget, Options options) {
    int rank = wiring.rank();
    int ranks = wiring.ranks();
    LongSupplier clock = wiring.platform().nanoClock();
    this.threads = wiring.threads();
    this.statistics = statistics;
    this.memory = memory;
    this.clock = clock;
    this.log = new LifecycleLog(rank, ranks);
    this.files = new ReportFiles(rank, this::report, this::endWork);
    this.profiler = new Profiler(statistics, rank, ranks, clock, memory::spillNanos, memory::usage);
    profiler.watchStalls(memory::stalledNanos);
    memory.onBlocked(profiler.tracer()::stalled);
    this.telemetry =
        new Telemetry(
            statistics,
            rank,
            ranks,
            clock,
            memory::blockedNanos,
            threads.helper,
            threads.callbacks,
            profiler,
            log,
            files);
    Request first = new Request(options, budget, options.statisticsEnabled());
    this.protocol = new Protocol(wiring, memory, first.settings, telemetry);
    this.progressThread = new ProgressThread(protocol.functions, telemetry::loopStatistics);
    this.communicator =
        new Communicator(protocol, () -> present().ready, telemetry::trafficStatistics);
    this.epoch = newEpoch(options, new ReadyEpoch(0, budget, 0));
    this.instancesGauge =
        statistics.gauge(
            Catalogue.STATISTICS_INSTANCES, Labels.none(), () -> audit().statisticsInstances());
    files.profileTo(options.profileDirectory().orElse(null));
    statisticsReader().pollGauges();
    this.started = new PendingWork<>(protocol.worker.start(first));
  }

  /** Returns a builder of one rank. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Starts a whole job in this JVM, over loopback TCP, each rank with new statistics of its own.
   *
   * @return the engines in order of rank, which the caller must close
   */
  public static List<Engine> startLocal(int ranks, Options options)
      throws IOException, InterruptedException {
    return Startup.startLocal(ranks, options);
  }

  /** Returns this rank's number, from 0. */
  public int rank() {
    return protocol.ranks.self();
  }

  /** Returns how many ranks there are. */
  public int ranks() {
    return protocol.ranks.count();
  }

  /** Returns the options of the start or the last reset. */
  public Options options() {
    return epoch.options;
  }

  /** Returns the statistics that it was started with. */
  public Statistics statistics() {
    return statistics;
  }

  /** Returns the progress thread, which survives resets. */
  public ProgressThread progressThread() {
    return progressThread;
  }

  /** Returns the communicator, which survives resets. */
  public Communicator communicator() {
    return communicator;
  }

  /** Returns the present buffer resource. All of a rank's draw on one budget. */
  public BufferResource bufferResource() {
    return epoch.buffers;
  }

  /** Returns the present context. Operations of an earlier one fail. */
  public Context context() {
    return epoch.context;
  }

  /**
   * Asks each live component, and the profiler, which statistics its meters record into. It never
   * waits.
   */
  public Audit audit() {
    Epoch present = epoch;
    Map<String, Statistics> held = new LinkedHashMap<>();
    held.put("progress_thread", progressThread.statistics());
    held.put("communicator", communicator.statistics());
    held.put("buffer_resource", present.buffers.statistics());
    held.put("context", present.context.statistics());
    held.put("profiler", profiler.statistics());
    return new Audit(rank(), held);
  }

  /**
   * Resets with the present options, and leaves the statistics enabled or disabled as they are.
   *
   * @see #resetAsync
   */
  public Snapshot reset() throws InterruptedException {
    Epoch present = epoch;
    return beginReset(present.options, present.ready.budget(), Optional.empty()).await();
  }

  /**
   * Resets with new options, and waits for that.
   *
   * @see #resetAsync
   */
  public Snapshot reset(Options options) throws InterruptedException {
    return resetAsync(options).await();
  }

  /**
   * Begins a reset, which every rank must do. It fails unfinished operations, releases chunks that
   * were not taken out, starts a new statistics window and mends any failure that left all ranks
   * alive. If a rank does not join within {@link Options#timeout()} the work fails, and another
   * call goes on waiting for that same reset. Addresses in the options have no effect any more, and
   * the transport, TLS and compression stay as they were at the start.
   *
   * @return work whose result is the window that the reset closed
   * @throws IllegalArgumentException if the memory limit cannot work, or the options ask for TLS
   *     that the engine lacks; nothing has changed then
   */
  public Work<Snapshot> resetAsync(Options options) {
    Options shared =
        options.withLinksOf(options()).toBuilder()
            .ranksInJvm(Math.max(options.ranksInJvm(), options().ranksInJvm()))
            .build();
    Budget budget =
        epoch.ready.budget().withLimit(Startup.limitBytes(shared), shared.maxChunkSize());
    return beginReset(shared, budget, shared.statisticsEnabled());
  }

  /**
   * Fails all operations on every rank, naming this one as the cause. Call it when this rank's own
   * code cannot go on, so that the others need not wait to find out. A reset mends it.
   */
  public void abort(Throwable cause) {
    protocol.worker.abort(reason(cause));
  }

  /**
   * Tells a listener of ended queries, operations and failures, until the registration is closed.
   */
  public Registration listen(RankListener listener) {
    return telemetry.listeners.add(Objects.requireNonNull(listener, "listener"));
  }

  /** Returns the first failure since the last reset, other than a cancel, reset or own close. */
  public Optional<Failure> failure() {
    return Optional.ofNullable(protocol.lifecycle.firstFailure());
  }

  /** Returns this rank's statistics, profile and flight recorder, also after failure or close. */
  public RankReport report() {
    return RankReport.fromBytes(RankCodec.encode(reportData()));
  }

  RankData reportData() {
    statisticsReader().pollGauges();
    int resets = epoch.ready.number();
    return profiler.report(
        resets,
        audit().statisticsInstances(),
        protocol.lifecycle.firstFailure(),
        telemetry.keptQueries());
  }

  /** Returns whether {@link #close} has been called. */
  public boolean isClosed() {
    return closed.get();
  }

  /**
   * Fails unfinished operations, tells the peers, and frees threads, sockets, memory and spill
   * files. It is not collective, and waits only seconds for a peer that does not answer. The
   * statistics keep their values, and may be given to another engine.
   */
  @Override
  public void close() {
    if (threads.driver.isDriving()) {
      throw new IllegalStateException("a progress function must not close the engine");
    }
    if (closed.compareAndSet(false, true)) {
      endWork();
      protocol.worker.close();
      telemetry.listeners.flush();
      threads.close();
      memory.close();
      files.close();
      profiler.close();
      telemetry.spans.close();
      instancesGauge.close();
      log.closed();
      MonitorClient reporting = monitor;
      if (reporting != null) {
        reporting.close();
      }
    }
  }

  Work<@Nullable Void> started() {
    return started;
  }

  /** Completes the start of an engine that runs on real threads. */
  void awaitStart() throws InterruptedException {
    if (options().monitor().isPresent()) {
      MonitorSource.announceRun(this);
    }
    profiler.watchProcess(communicator.host(rank()), options().ranksInJvm());
    started.await();
    log.started(memory.limit());
  }

  void reportToMonitor(JoinRequest request, @Nullable SSLContext tls) {
    options()
        .monitor()
        .ifPresent(
            address ->
                monitor = MonitorSource.connect(this, address, request, tls, telemetry, profiler));
  }

  private void endWork() {
    profiler.tracer().endWork(options().ranksInJvm() == 1);
  }

  static String reason(Throwable cause) {
    String message = cause.getMessage();
    return message != null && cause instanceof Exception ? message : cause.toString();
  }

  private Epoch present() {
    return epoch;
  }

  /** Returns a reader that waits a moment for users' gauges, but not in the loop. */
  Statistics.Reader statisticsReader() {
    return statistics.withGaugeTimeout(threads.driver.isDriving() ? Duration.ZERO : GAUGE_TIMEOUT);
  }

  Work<Snapshot> beginReset(Options options, Budget budget, Optional<Boolean> enableStatistics) {
    Request request = new Request(options, budget, enableStatistics);
    endWork();
    statisticsReader().pollGauges();
    return new PendingWork<>(protocol.barrier.reset(request, telemetry::closedWindow));
  }

  private Epoch newEpoch(Options options, ReadyEpoch ready) {
    BufferResource buffers = Buffers.resourceOver(memory);
    profiler.configure(options.profile());
    files.dumpTo(options.dumpDirectory().orElse(null));
    Context context =
        new Context(
            protocol,
            ready,
            buffers,
            options,
            telemetry::operationStatistics,
            new RankScope(ready));
    return new Epoch(options, ready, buffers, context);
  }

  private static long nanos(Duration duration) {
    return Math.min(TimeUnit.NANOSECONDS.convert(duration), Long.MAX_VALUE / 4);
  }

  /** The operations of one epoch that belong to no query. */
  private final class RankScope implements ContextScope {
    private final Caller caller = new Caller(null, null, telemetry);
    private final ReadyEpoch ready;

    RankScope(ReadyEpoch ready) {
      this.ready = ready;
    }

    @Override
    public Caller caller(String name, OperationKind kind) {
      return caller;
    }

    @Override
    public Snapshot snapshot(boolean clear) {
      return clear ? statisticsReader().snapshotAndClear() : statisticsReader().snapshot();
    }

    /** What a program does with the gathered report is no part of the run that it describes. */
    @Override
    public RankData finalReport() {
      profiler.tracer().moveEndOfWork();
      return reportData();
    }

    @Override
    public Query openQuery(Context context, String name, long memoryLimitBytes) {
      QueryScope query = protocol.queries.open(ready, name, telemetry.listeners.traceContext(name));
      if (memoryLimitBytes < Long.MAX_VALUE) {
        protocol.queries.limit(query, memoryLimitBytes);
      }
      return new Query(query, protocol.queries, telemetry.spans, clock, memory, context);
    }
  }

  /** Puts options into effect at the start or a reset. The loop calls it. */
  private final class Request implements EpochRequest {
    private final Options options;
    private final Optional<Boolean> enableStatistics;
    private final EpochSettings settings;

    Request(Options options, Budget budget, Optional<Boolean> enableStatistics) {
      this.options = options;
      this.enableStatistics = enableStatistics;
      this.settings =
          new EpochSettings(
              budget,
              nanos(options.timeout()),
              nanos(options.peerTimeout()),
              nanos(options.startTimeout()),
              options.checksums(),
              options.profile(),
              budget.queueBytes());
    }

    @Override
    public EpochSettings settings() {
      return settings;
    }

    @Override
    public void apply() {
      if (enableStatistics.orElse(statistics.isEnabled())) {
        statistics.enable();
      } else {
        statistics.withGaugeTimeout(Duration.ZERO).disable();
      }
      Budget budget = settings.budget();
      memory.configure(
          budget.limitBytes(), budget.floorBytes(), options.spillDirectory(), options.timeout());
    }

    @Override
    public void ready(int number, int maxChunkBytes) {
      Optional<Path> before = epoch.options.profileDirectory();
      epoch = newEpoch(options, new ReadyEpoch(number, settings.budget(), maxChunkBytes));
      // A profiling run names its folder once, and a program's own resets must not lose it.
      options
          .profileDirectory()
          .filter(folder -> !before.equals(Optional.of(folder)))
          .ifPresent(folder -> threads.helper.execute(() -> files.profileTo(folder)));
    }
  }

  /** Collects what one rank needs to start. One thread at a time may use it. */
  public static final class Builder {
    private @Nullable Statistics statistics;
    private Options options = Options.defaults();
    private Map<String, String> environment = Map.of();
    private @Nullable Identity identity;
    private @Nullable Rendezvous rendezvous;
    private @Nullable String jobId;
    private @Nullable String token;

    private Builder() {}

    /** As {@link #fromEnvironment(Map)}, with this process's variables. */
    public Builder fromEnvironment() {
      return fromEnvironment(System.getenv());
    }

    /**
     * Takes from {@code DOVETAIL_*} and job managers' variables the rank, rendezvous, job and token
     * that the code does not set. Options in variables override those of the code, so that an
     * operator has the last word. With no such variables the job has one rank.
     */
    public Builder fromEnvironment(Map<String, String> variables) {
      environment = Map.copyOf(variables);
      return this;
    }

    /** Sets the rank's one statistics, which stay the caller's. This is required. */
    public Builder statistics(Statistics value) {
      statistics = Objects.requireNonNull(value, "statistics");
      return this;
    }

    /** Sets the options. */
    public Builder options(Options value) {
      options = Objects.requireNonNull(value, "options");
      return this;
    }

    /** Sets this rank's number, from 0, and how many there are. */
    public Builder rank(int rank, int ranks) {
      identity = new Identity(rank, ranks);
      return this;
    }

    /** Sets where the ranks find each other. A job of several ranks needs it. */
    public Builder rendezvous(Rendezvous value) {
      rendezvous = Objects.requireNonNull(value, "rendezvous");
      return this;
    }

    /** Sets the name that tells this job from others at the same rendezvous. */
    public Builder jobId(String value) {
      jobId = Objects.requireNonNull(value, "jobId");
      return this;
    }

    /** Sets the secret that ranks prove to each other when they connect. */
    public Builder token(String value) {
      token = Objects.requireNonNull(value, "token");
      return this;
    }

    /**
     * Connects to all other ranks, waiting up to {@link Options#startTimeout()} for them.
     *
     * @throws IOException naming the ranks that did not come, or the address that did not work
     * @throws IllegalArgumentException if an option or variable cannot work
     */
    public Engine start() throws IOException, InterruptedException {
      Statistics stats = statistics;
      if (stats == null) {
        throw new IllegalStateException("an engine needs its rank's Statistics: call statistics()");
      }
      Options all = OptionVariables.resolve(options, environment);
      JoinRequest request =
          new JobSettings(identity, rendezvous, jobId, token).toRequest(environment, all, stats);
      return Startup.start(request, stats, all);
    }
  }
}
