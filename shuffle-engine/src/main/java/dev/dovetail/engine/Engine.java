package dev.dovetail.engine;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.config.Variables;
import dev.dovetail.engine.internal.connect.Identity;
import dev.dovetail.engine.internal.connect.JobEnvironment;
import dev.dovetail.engine.internal.connect.MeshRequest;
import dev.dovetail.engine.internal.operation.Intake;
import dev.dovetail.engine.internal.transport.Budget;
import dev.dovetail.engine.internal.worker.Settings;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.engine.internal.worker.Worker;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.Profiler;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job. It injects the caller's one {@link Statistics} into its progress thread and
 * buffer resource, from which the communicator and the context take theirs. Any thread may call it.
 *
 * <p>A reset replaces the context and the buffer resource, and keeps everything else. Buffers that
 * the user holds stay valid through reset and close, and remain the user's to close.
 */
public final class Engine implements AutoCloseable {
  /** What a reset replaces. */
  private record Epoch(Settings settings, BufferResource buffers, Context context) {}

  final Worker worker;

  private final Wiring wiring;
  private final Statistics statistics;
  private final Memory memory;
  private final Profiler profiler;
  private final ProgressThread progressThread;
  private final Communicator communicator;
  private final Dumps dumps;
  private final LifecycleLog log;
  private final Registration instancesGauge;
  private final Work<Snapshot> started;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile Epoch epoch;

  Engine(Wiring wiring, Statistics statistics, Memory memory, Budget budget, Options options) {
    this.wiring = wiring;
    this.statistics = statistics;
    this.memory = memory;
    this.log = new LifecycleLog(wiring.rank(), wiring.ranks());
    this.profiler =
        new Profiler(
            statistics,
            wiring.rank(),
            wiring.ranks(),
            wiring.platform().nanoClock(),
            memory::spillNanos,
            memory::usage);
    profiler.watchStalls(memory::stalledNanos);
    Settings settings = new Settings(options, budget, options.statisticsEnabled());
    this.worker = new Worker(wiring, memory, settings, profiler, new Events());
    this.progressThread = new ProgressThread(statistics, worker);
    this.communicator = new Communicator(progressThread, this::context);
    this.dumps = new Dumps(wiring.rank(), this::report);
    this.epoch = newEpoch(settings, new Intake(worker.site, worker.commands, 0));
    this.instancesGauge =
        statistics.gauge(
            Catalogue.STATISTICS_INSTANCES, Labels.none(), () -> audit().statisticsInstances());
    dumps.profileTo(options.profileDirectory().orElse(null));
    this.started = worker.start(settings);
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
    return wiring.rank();
  }

  /** Returns how many ranks there are. */
  public int ranks() {
    return wiring.ranks();
  }

  /** Returns the options of the start or the last reset. */
  public Options options() {
    return epoch.settings.options();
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

  /** Asks each live component which statistics it holds. It never waits. */
  public Audit audit() {
    Epoch present = epoch;
    return new Audit(rank(), progressThread, communicator, present.buffers, present.context);
  }

  /**
   * Resets with the present options, and leaves the statistics enabled or disabled as they are.
   *
   * @see #resetAsync
   */
  public Snapshot reset() throws InterruptedException {
    Settings present = epoch.settings;
    return worker
        .reset(new Settings(present.options(), present.budget(), Optional.empty()))
        .await();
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
   * call goes on waiting for that same reset. Addresses in the options have no effect any more.
   *
   * @return work whose result is the window that the reset closed
   * @throws IllegalArgumentException if the memory limit cannot work; nothing has changed then
   */
  public Work<Snapshot> resetAsync(Options options) {
    Options shared =
        options.toBuilder()
            .ranksInJvm(Math.max(options.ranksInJvm(), options().ranksInJvm()))
            .build();
    Budget budget =
        epoch.settings.budget().withLimit(Startup.limitBytes(shared), shared.maxChunkSize());
    return worker.reset(new Settings(shared, budget, shared.statisticsEnabled()));
  }

  /**
   * Fails all operations on every rank, naming this one as the cause. Call it when this rank's own
   * code cannot go on, so that the others need not wait to find out. A reset mends it.
   */
  public void abort(Throwable cause) {
    String message = cause.getMessage();
    boolean plain = message != null && cause instanceof Exception;
    worker.abort(plain ? String.valueOf(message) : cause.toString());
  }

  /** Returns the first failure since the last reset, other than a cancel, reset or own close. */
  public Optional<Failure> failure() {
    return Optional.ofNullable(worker.site.firstFailure());
  }

  /** Returns this rank's statistics, profile and flight recorder, also after failure or close. */
  public RankReport report() {
    worker.statisticsReader().pollGauges();
    int resets = epoch.context.intake.epoch();
    return profiler.report(resets, audit().statisticsInstances(), worker.site.firstFailure());
  }

  /** Returns whether {@link #close} has been called. */
  public boolean isClosed() {
    return closed.get();
  }

  /**
   * Fails unfinished operations, says goodbye to the peers, and frees threads, sockets, memory and
   * spill files. It is not collective, and waits only seconds for a peer that does not answer. The
   * statistics keep their values, and may be given to another engine.
   */
  @Override
  public void close() {
    if (wiring.threads().driver.isDriving()) {
      throw new IllegalStateException("a progress function must not close the engine");
    }
    if (closed.compareAndSet(false, true)) {
      worker.close();
      wiring.threads().close();
      memory.close();
      dumps.close();
      profiler.close();
      instancesGauge.close();
      log.closed();
    }
  }

  Work<Snapshot> started() {
    return started;
  }

  /** Completes the start of an engine that runs on real threads. */
  void awaitStart() throws InterruptedException {
    profiler.watchGarbageCollection();
    started.await();
    log.started(memory.limit());
  }

  private Epoch newEpoch(Settings settings, Intake intake) {
    BufferResource buffers = Buffers.resourceOver(memory);
    Options options = settings.options();
    profiler.configure(options.profile());
    return new Epoch(
        settings, buffers, new Context(communicator, buffers, intake, options, this::report));
  }

  private final class Events implements Worker.Listener {
    @Override
    public void ready(Settings settings, Intake intake) {
      Options before = options();
      epoch = newEpoch(settings, intake);
      if (intake.epoch() > 0) {
        wiring.threads().helper.execute(() -> log.reset(intake.epoch()));
      }
      // A profiling run names its folder once, and a program's own resets must not lose it.
      settings
          .options()
          .profileDirectory()
          .filter(folder -> !before.profileDirectory().equals(Optional.of(folder)))
          .ifPresent(folder -> wiring.threads().helper.execute(() -> dumps.profileTo(folder)));
    }

    @Override
    public void failed(Failure failure) {
      failedAgain(failure);
      Optional<Path> folder = options().dumpDirectory();
      if (folder.isPresent()) {
        // Taken here, since a reset may clear the window before the helper thread runs.
        RankReport atFailure = report();
        wiring.threads().helper.execute(() -> dumps.saveFailure(folder.get(), atFailure));
      }
    }

    @Override
    public void failedAgain(Failure failure) {
      wiring.threads().helper.execute(() -> log.failed(failure));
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
      Options.Builder merged = options.toBuilder().fromEnvironment(environment);
      // A profiling run must reach a program that sets all else in its code.
      new Variables(System.getenv())
          .text("DOVETAIL_PROFILE_DIR")
          .filter(folder -> merged.build().profileDirectory().isEmpty())
          .ifPresent(folder -> merged.profileDirectory(Path.of(folder)));
      Options all = merged.build();
      Identity self =
          identity != null
              ? identity
              : Identity.fromEnvironment(environment).orElse(new Identity(0, 1));
      JobEnvironment job = JobEnvironment.of(environment);
      Rendezvous place =
          rendezvous != null || self.ranks() == 1
              ? rendezvous
              : job.rendezvous().map(uri -> Rendezvous.of(uri, environment)).orElse(null);
      MeshRequest request =
          new MeshRequest(
              self.rank(),
              self.ranks(),
              jobId != null ? jobId : job.jobId().orElse("default"),
              token != null ? token : job.token().orElse(null),
              place,
              all.bindHost(),
              all.advertisedHost(),
              all.port(),
              all.startTimeout(),
              stats.counter(Catalogue.STRANGERS_DROPPED)::increment);
      return Startup.start(request, stats, all);
    }
  }
}
