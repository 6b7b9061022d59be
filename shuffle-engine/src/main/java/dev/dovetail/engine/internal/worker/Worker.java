package dev.dovetail.engine.internal.worker;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.link.FrameHandler;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.exchange.Commands;
import dev.dovetail.engine.internal.exchange.RankWorkload;
import dev.dovetail.engine.internal.lifecycle.EpochBarrier;
import dev.dovetail.engine.internal.lifecycle.EpochRequest;
import dev.dovetail.engine.internal.lifecycle.FailureCoordinator;
import dev.dovetail.engine.internal.lifecycle.GracefulClose;
import dev.dovetail.engine.internal.lifecycle.Heartbeats;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.Duty;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's duty cycle. A step never blocks, and all that it needs of the outside world is
 * injected, so one thread can step many ranks from a seed. Methods that are not part of {@link
 * Duty} may be called by any thread.
 */
public final class Worker implements Duty {
  private static final long BUSY_TICK_NANOS = 10_000_000;
  private static final long IDLE_TICK_NANOS = 250_000_000;
  private static final long FUNCTION_POLL_NANOS = 1_000_000;
  private static final long LEAST_STALL_NANOS = 1_000_000_000;
  private static final long ABORT_NANOS = 3_000_000_000L;
  private static final long CLOSE_NANOS = 10_000_000_000L;

  /** Calls through this keep the JIT from compiling the whole cycle as one, which takes seconds. */
  private interface Stage {
    int run() throws IOException;
  }

  private final Stage[] stages;
  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;

  private final Commands commands;
  private final RankWorkload workload;
  private final FailureCoordinator failures;
  private final Heartbeats heartbeats;
  private final EpochBarrier barrier;
  private final GracefulClose closing;
  private final ProgressFunctions functions;
  private final Memory memory;
  private final Threads threads;
  private final LoopClock clock;
  private final EngineListener listener;
  private long tickedAt;
  private long stallsSoughtAt;
  private volatile boolean memoryFreed;
  private volatile boolean stopped;

  public Worker(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      FrameHandler dispatcher,
      Commands commands,
      RankWorkload workload,
      FailureCoordinator failures,
      Heartbeats heartbeats,
      EpochBarrier barrier,
      GracefulClose closing,
      ProgressFunctions functions,
      Memory memory,
      Threads threads,
      LoopClock clock,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;

    this.commands = commands;
    this.workload = workload;
    this.failures = failures;
    this.heartbeats = heartbeats;
    this.barrier = barrier;
    this.closing = closing;
    this.functions = functions;
    this.memory = memory;
    this.threads = threads;
    this.clock = clock;
    this.listener = listener;
    this.tickedAt = clock.now();
    this.stallsSoughtAt = tickedAt;
    Stage write = links::write;
    this.stages =
        new Stage[] {
          commands::drain, this::runTasks, write, () -> links.read(dispatcher), this::advance, write
        };
  }

  /** Starts the loop. The work ends when every peer has started its own. */
  public Completion<@Nullable Void> start(EpochRequest request) {
    memory.onAvailable(
        () -> {
          memoryFreed = true;
          threads.driver.wake();
        });
    Completion<@Nullable Void> started = barrier.start(request);
    threads.driver.start(this);
    return started;
  }

  /** Fails the engine on every rank, and waits a moment for the others to have heard. */
  public void abort(String reason) {
    Failure cause = ranks.blame(Failure.Kind.ABORTED, ranks.self(), "gave up: " + reason);
    threads.tasks.executeBeforeCommands(() -> failures.raise(cause));
    threads.driver.awaitUnlessDriving(lifecycle::isDecided, ABORT_NANOS);
  }

  /** Ends the loop, and waits for that. */
  public void close() {
    threads.tasks.execute(closing::begin);
    threads.driver.awaitUninterruptibly(this::isStopped, CLOSE_NANOS);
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
    if (stopped) {
      return;
    }
    long nanos = functions.isEmpty() ? tickedAt + tickNanos() - clock.now() : FUNCTION_POLL_NANOS;
    try {
      links.await(Math.min(nanos, maxNanos));
    } catch (IOException | RuntimeException | Error e) {
      crash(e);
    }
  }

  @Override
  public void endSleep() {
    links.wakeUp();
  }

  @Override
  public boolean isBusy() {
    return stopped || links.isBusy() || isWaiting();
  }

  @Override
  public boolean isStopped() {
    return stopped;
  }

  private int cycle() throws IOException {
    clock.beginCycle();
    int work = 0;
    for (Stage stage : stages) {
      work += stage.run();
    }
    if (work > 0) {
      listener.cycleEnded(clock.now(), workload.openOperations(), workload.oldestBeganAt());
    }
    if (!functions.isEmpty() && lifecycle.state() != Lifecycle.State.CLOSED) {
      work += functions.run();
    }
    if (closing.hasBegun() && closing.advance()) {
      stop();
      work++;
    }
    return work;
  }

  private int runTasks() {
    int work = threads.tasks.run();
    if (memoryFreed) {
      memoryFreed = false;
      links.retryStarved();
    }
    return work;
  }

  private int advance() {
    if (clock.now() - tickedAt >= tickNanos()) {
      tick();
    }
    return failures.advance() + workload.advance() + barrier.advance();
  }

  private boolean isWaiting() {
    return workload.isBusy() || barrier.isAwaited() || lifecycle.isAgreeing() || closing.hasBegun();
  }

  private long tickNanos() {
    long wanted = isWaiting() || links.isAnyStarved() ? BUSY_TICK_NANOS : IDLE_TICK_NANOS;
    return Math.min(wanted, heartbeats.intervalNanos());
  }

  private void tick() {
    long pause = clock.now() - tickedAt - 2 * Math.min(IDLE_TICK_NANOS, heartbeats.intervalNanos());
    tickedAt = clock.now();
    if (pause > 0) {
      heartbeats.extendDeadlines(pause);
      workload.extendDeadlines(pause);
      barrier.extendDeadline(pause);
    }
    heartbeats.tick();
    workload.tick();
    links.recordWaits();
    if (links.isAnyStarved()) {
      memory.spillIfNeeded();
      links.retryStarved();
    }
    if (tickedAt - stallsSoughtAt >= IDLE_TICK_NANOS) {
      stallsSoughtAt = tickedAt;
      listener.stalled(
          barrier.isAwaited()
              ? barrier.stall(LEAST_STALL_NANOS)
              : workload.stall(tickedAt, LEAST_STALL_NANOS));
    }
    listener.tick(clock.now(), links.openCount());
  }

  /** The loop's own state cannot be trusted any more, so peers get one try to hear why. */
  private void crash(Throwable thrown) {
    System.getLogger(Worker.class.getName())
        .log(System.Logger.Level.DEBUG, "the progress loop has failed", thrown);
    String text = "the progress loop of " + ranks.name(ranks.self()) + " failed: " + thrown;
    Failure cause = Failure.of(Failure.Kind.INTERNAL, ranks.self(), text);
    try {
      failures.raiseFatal(cause);
      closing.endWorkAndSendBye(cause);
      barrier.advance();
      links.write();
    } catch (Throwable again) {
      lifecycle.recordFailure(cause);
      lifecycle.close(cause);
      workload.failWaiters(cause);
      barrier.failWaiters(cause);
    }
    commands.failRunning(cause);
    stop();
  }

  /** Each step is taken whatever the one before threw, so that no waiter is left behind. */
  private void stop() {
    for (Runnable step :
        List.<Runnable>of(functions::clear, links::close, commands::end, listener::stopped)) {
      try {
        step.run();
      } catch (Throwable thrown) {
        System.getLogger(Worker.class.getName())
            .log(System.Logger.Level.WARNING, "the progress loop did not stop cleanly", thrown);
      }
    }
    stopped = true;
    threads.tasks.end();
  }
}
