package dev.dovetail.engine.internal.worker;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.loop.Blocked;
import dev.dovetail.engine.internal.loop.Duty;
import dev.dovetail.engine.internal.operation.Commands;
import dev.dovetail.engine.internal.operation.Exchanges;
import dev.dovetail.engine.internal.operation.Intake;
import dev.dovetail.engine.internal.operation.Mailbox;
import dev.dovetail.engine.internal.operation.Site;
import dev.dovetail.engine.internal.transport.Surroundings;
import dev.dovetail.engine.internal.transport.Transport;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.Observer;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One rank's state machines and their duty cycle. A step never blocks, and all that it needs of the
 * outside world is injected, so one thread can step many ranks from a seed. Methods that are not
 * part of {@link Duty} may be called by any thread.
 */
public final class Worker implements Duty {
  /** What the engine above wants to hear, in the loop. */
  public interface Listener {
    /** An epoch is ready for use. */
    void ready(Settings settings, Intake intake);

    /** The first failure since the last reset has been agreed. */
    void failed(Failure failure);

    /** A further failure of the whole engine has been agreed, such as the loss of a peer. */
    void failedAgain(Failure failure);
  }

  private static final long BUSY_TICK_NANOS = 10_000_000;
  private static final long IDLE_TICK_NANOS = 250_000_000;
  private static final long FUNCTION_POLL_NANOS = 1_000_000;
  private static final long ABORT_NANOS = 3_000_000_000L;
  private static final long CLOSE_NANOS = 10_000_000_000L;
  private static final Duration GAUGE_TIMEOUT = Duration.ofMillis(250);

  /** Received chunks spill before queued ones, which will leave by themselves. */
  private static final int RECEIVED_PRIORITY = 0;

  private static final int QUEUED_PRIORITY = -1;

  public final Site site;
  public final Commands commands;
  public final Functions functions;
  public final Notes notes;
  final Exchanges exchanges;
  final Mailbox mailbox;
  final Failures failures;
  final Heartbeats heartbeats;
  final Epochs epochs;

  private final Wiring wiring;
  private final Surroundings rank;
  private final Transport transport;
  private final LoopMeters meters;
  private @Nullable Farewell farewell;
  private long tickedAt;
  private volatile boolean memoryFreed;
  private volatile boolean stopped;

  public Worker(Wiring wiring, Memory memory, Settings settings, Observer observer, Listener to) {
    this.wiring = wiring;
    rank =
        new Surroundings(
            wiring.rank(),
            wiring.ranks(),
            wiring.platform().nanoClock(),
            memory,
            wiring.threads().tasks,
            settings.budget());
    transport = new Transport(rank, wiring.network(), new Dispatcher(this));
    site = new Site(rank, wiring.threads(), transport, observer, this::raiseOfDisk, to::failed);
    exchanges = new Exchanges(site);
    mailbox = new Mailbox(site);
    commands = new Commands(site, exchanges, mailbox);
    failures = new Failures(site, exchanges, mailbox, to::failedAgain);
    heartbeats = new Heartbeats(site, exchanges, failures);
    functions = new Functions(site, this::onFunctionThrew);
    notes = new Notes(site);
    meters = new LoopMeters(site, exchanges, commands);
    epochs =
        new Epochs(
            site,
            exchanges,
            mailbox,
            failures,
            this::configure,
            (ready, maxChunk) -> to.ready(ready, new Intake(site, commands, maxChunk)));
    tickedAt = rank.now;
  }

  public Statistics statistics() {
    return rank.memory.statistics();
  }

  /** Returns a reader that waits a moment for users' gauges, but not in the loop. */
  public Statistics.Reader statisticsReader() {
    return statistics()
        .withGaugeTimeout(site.threads.driver.isDriving() ? Duration.ZERO : GAUGE_TIMEOUT);
  }

  /** Starts the loop. The work ends when every peer has started its own. */
  public Work<Snapshot> start(Settings settings) {
    Memory memory = rank.memory;
    memory.addSource(site.inboxes::spill, RECEIVED_PRIORITY);
    memory.addSource(transport::spill, QUEUED_PRIORITY);
    memory.onSpillFailure(this::onDiskFailure);
    memory.onAvailable(this::onMemoryFreed);
    Meeting meeting = new Meeting(site, epochs, Blocked.On.CONNECT);
    statisticsReader().pollGauges();
    epochs.start(settings, meeting);
    site.threads.driver.start(this);
    return meeting;
  }

  public Work<Snapshot> reset(Settings settings) {
    Meeting meeting = new Meeting(site, epochs, Blocked.On.RESET);
    statisticsReader().pollGauges();
    site.threads.tasks.execute(() -> epochs.reset(settings, meeting));
    return meeting;
  }

  /** Fails the engine on every rank, and waits a moment for the others to have heard. */
  public void abort(String reason) {
    String text = site.peers.name(rank.rank) + " gave up: " + reason;
    site.threads.tasks.executeBeforeCommands(
        () -> raise(Failure.of(Failure.Kind.ABORTED, rank.rank, text)));
    if (!site.threads.driver.isDriving()) {
      site.threads.driver.awaitUninterruptibly(failures::isDecided, ABORT_NANOS);
    }
  }

  /** Ends the loop, and waits for that. */
  public void close() {
    site.threads.tasks.execute(() -> farewell = farewell == null ? new Farewell(this) : farewell);
    site.threads.driver.awaitUninterruptibly(this::isStopped, CLOSE_NANOS);
  }

  @Override
  public int step() {
    if (stopped) {
      return 0;
    }
    try {
      return cycle();
    } catch (Throwable thrown) {
      crash(thrown);
      return 1;
    }
  }

  @Override
  public void sleep(long maxNanos) {
    if (stopped || transport.hasTurnsLeft()) {
      return;
    }
    long nanos = functions.isEmpty() ? tickedAt + tickNanos() - rank.now : FUNCTION_POLL_NANOS;
    try {
      wiring.network().await(Math.min(nanos, maxNanos));
    } catch (IOException | RuntimeException | Error e) {
      crash(e);
    }
  }

  @Override
  public void endSleep() {
    wiring.network().wakeUp();
  }

  @Override
  public boolean isBusy() {
    return stopped || transport.isBusy() || isWaiting();
  }

  @Override
  public boolean isStopped() {
    return stopped;
  }

  static long nanos(Duration duration) {
    return Math.min(TimeUnit.NANOSECONDS.convert(duration), Long.MAX_VALUE / 4);
  }

  /** Any thread. */
  void onDiskFailure(Throwable cause) {
    rank.memory.failWaiters(site.diskFailed(cause));
  }

  private int cycle() throws IOException {
    rank.now = rank.clock.getAsLong();
    int work = commands.drain() + site.threads.tasks.run();
    if (memoryFreed) {
      memoryFreed = false;
      transport.retryStarved();
    }
    work += transport.write();
    work += transport.read();
    if (rank.now - tickedAt >= tickNanos()) {
      tick();
    }
    work += failures.advance() + exchanges.advanceFailing() + mailbox.advance() + epochs.advance();
    work += transport.write();
    if (work > 0 && meters.worked() > Functions.STALL_NANOS) {
      functions.countOwnStall();
    }
    site.reportFailure();
    if (!functions.isEmpty()) {
      work += functions.run();
    }
    if (farewell != null && farewell.advance()) {
      stop();
      work++;
    }
    return work;
  }

  private boolean isWaiting() {
    return exchanges.liveCount() > 0
        || mailbox.isSending()
        || epochs.isAwaited()
        || failures.isPending()
        || farewell != null;
  }

  private long tickNanos() {
    long wanted = isWaiting() || transport.isStarved() ? BUSY_TICK_NANOS : IDLE_TICK_NANOS;
    return Math.min(wanted, heartbeats.intervalNanos());
  }

  private void tick() {
    long pause = rank.now - tickedAt - 2 * Math.min(IDLE_TICK_NANOS, heartbeats.intervalNanos());
    tickedAt = rank.now;
    if (pause > 0) {
      heartbeats.excuse(pause);
      exchanges.excuse(pause);
      epochs.excuse(pause);
    }
    heartbeats.tick();
    exchanges.tick();
    transport.recordWaits();
    if (transport.isStarved()) {
      rank.memory.poke();
      transport.retryStarved();
    }
    meters.tick();
    site.observer.tick(rank.now);
  }

  private void configure(Settings settings) {
    Options options = settings.options();
    if (settings.enable().orElse(statistics().isEnabled())) {
      statistics().enable();
    } else {
      statistics().withGaugeTimeout(Duration.ZERO).disable();
    }
    site.profiling = options.profile();
    rank.budget = settings.budget();
    rank.checksums = options.checksums();
    site.timeoutNanos = nanos(options.timeout());
    site.backlog.limit(rank.budget.queueBytes());
    heartbeats.configure(nanos(options.peerTimeout()), nanos(options.startTimeout()));
    rank.memory.configure(
        rank.budget.limitBytes(),
        rank.budget.floorBytes(),
        options.spillDirectory(),
        options.timeout());
  }

  /**
   * In the middle of a reset ranks are in different epochs, and only a fatal failure reaches all.
   */
  private void raise(Failure failure) {
    failures.raise(failure, epochs.isChanging());
  }

  private void raiseOfDisk(Failure failure) {
    epochs.onDiskFailure(failure);
  }

  private void onMemoryFreed() {
    memoryFreed = true;
    site.threads.driver.wake();
  }

  private void onFunctionThrew(String name, Throwable thrown) {
    String text =
        "the progress function \"%s\" of %s threw %s"
            .formatted(name, site.peers.name(rank.rank), thrown);
    raise(Failure.of(Failure.Kind.ABORTED, rank.rank, text));
  }

  /** The loop's own state cannot be trusted any more, so peers get one try to hear why. */
  private void crash(Throwable thrown) {
    System.getLogger(Worker.class.getName())
        .log(System.Logger.Level.DEBUG, "the progress loop has failed", thrown);
    String text = "the progress loop of " + site.peers.name(rank.rank) + " failed: " + thrown;
    Failure cause = Failure.of(Failure.Kind.INTERNAL, rank.rank, text);
    try {
      failures.raise(cause, true);
      new Farewell(this).say(cause);
      transport.write();
    } catch (Throwable again) {
      failures.force(cause);
      exchanges.failHandles(cause);
      mailbox.failHandles(cause);
      epochs.failHandles(cause);
      rank.memory.failWaiters(new DovetailException(cause));
    }
    commands.failRunning(cause);
    stop();
  }

  /** Each step is taken whatever the one before threw, so that no waiter is left behind. */
  private void stop() {
    List<Runnable> steps =
        List.of(site::reportFailure, transport::close, commands::end, meters::close);
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (Throwable thrown) {
        System.getLogger(Worker.class.getName())
            .log(System.Logger.Level.WARNING, "the progress loop did not stop cleanly", thrown);
      }
    }
    stopped = true;
    site.threads.tasks.end();
  }
}
