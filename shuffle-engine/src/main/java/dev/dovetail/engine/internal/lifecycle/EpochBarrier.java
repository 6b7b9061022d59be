package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The start and each reset. A rank ends its operations, reports the end of the epoch and only then
 * sends its marker; it resumes when it has every peer's marker. No peer sends in the new epoch
 * before it has this rank's marker, so no new chunk is counted in the old one.
 */
public final class EpochBarrier {
  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final FailureCoordinator failures;
  private final Workload workload;
  private final LoopClock clock;
  private final Waits waits;
  private final Executor afterSpills;
  private final EngineListener listener;
  private final List<Waiter<?>> waiters = new ArrayList<>();

  /** The epoch that has begun here and is not ready yet. */
  private @Nullable EpochRequest pending;

  private long timeoutNanos;
  private long waitingSince;
  private boolean diskIsIdle = true;
  private @Nullable Failure deferredDiskFailure;

  /**
   * Takes an executor that runs a task in the loop once the spill thread's present work is done.
   */
  public EpochBarrier(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      FailureCoordinator failures,
      Workload workload,
      LoopClock clock,
      Waits waits,
      Executor afterSpills,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.failures = failures;
    this.workload = workload;
    this.clock = clock;
    this.waits = waits;
    this.afterSpills = afterSpills;
    this.listener = listener;
  }

  public boolean isAwaited() {
    return !waiters.isEmpty();
  }

  /** Before the loop starts: begins the first epoch. */
  public Completion<@Nullable Void> start(EpochRequest request) {
    Waiter<@Nullable Void> waiter = new Waiter<@Nullable Void>(BlockCause.CONNECT, () -> null);
    add(waiter);
    begin(request);
    timeoutNanos = request.settings().startTimeoutNanos();
    advance();
    return waiter;
  }

  /**
   * From any thread: begins a reset, or waits once more for one that has timed out.
   *
   * @param result is called in the loop, when every rank has joined
   */
  public <T> Completion<T> reset(EpochRequest request, Supplier<T> result) {
    Waiter<T> waiter = new Waiter<>(BlockCause.RESET, result);
    waiter.submit(request);
    return waiter;
  }

  /**
   * A reset mends a failure of the disk, so none may spoil one. Those about the old epoch's chunks
   * no longer matter, and one about the new epoch's waits until that epoch has begun.
   */
  public void onDiskFailure(Failure failure) {
    if (pending == null) {
      failures.raise(failure);
    } else if (diskIsIdle && deferredDiskFailure == null) {
      deferredDiskFailure = failure;
    }
  }

  /** Returns the work done. */
  public int advance() {
    if (waiters.isEmpty() || lifecycle.isAgreeingOnFatal()) {
      return 0;
    }
    EpochRequest request = pending;
    if (request != null
        && lifecycle.fatalCause() == null
        && missingRanks().isEmpty()
        && isDrained()) {
      resume(request);
      waiters.forEach(Waiter::complete);
    } else {
      Failure failure = obstacle();
      if (failure == null && !isOverdue()) {
        return 0;
      }
      failWaiters(failure == null ? timedOut() : failure);
    }
    waiters.clear();
    return 1;
  }

  /** Wakes the waiters, and touches nothing else. */
  public void failWaiters(Failure cause) {
    waiters.forEach(waiter -> waiter.fail(cause));
  }

  /** Describes a start or reset that has waited at least so long for a rank. */
  public @Nullable Stall stall(long leastNanos) {
    long nanos = clock.now() - waitingSince;
    List<Integer> missing = waiters.isEmpty() || nanos < leastNanos ? List.of() : missingRanks();
    return missing.isEmpty() ? null : new Stall(waiters.get(0).title(), missing.get(0), nanos);
  }

  public void extendDeadline(long pauseNanos) {
    waitingSince += pauseNanos;
  }

  private void resetInLoop(EpochRequest request, Waiter<?> waiter) {
    add(waiter); // first, so that a crash from here on fails it
    if (pending == null && !lifecycle.isAgreeingOnFatal()) {
      failures.conclude();
      if (obstacle() == null) {
        failures.repeatDecision();
        endEpoch();
        begin(request);
        timeoutNanos = request.settings().timeoutNanos();
        diskIsIdle = false;
        afterSpills.execute(() -> diskIsIdle = true);
      }
    }
    advance();
  }

  private void add(Waiter<?> waiter) {
    if (waiters.isEmpty()) {
      waitingSince = clock.now();
      timeoutNanos = lifecycle.settings().timeoutNanos();
    }
    waiters.add(waiter);
  }

  private void endEpoch() {
    Failure why = ranks.blame(Failure.Kind.RESET, ranks.self(), "reset its engine");
    Failure cause = Objects.requireNonNullElse(lifecycle.agreedCause(), why);
    workload.endOperations(cause);
    workload.endMessages(cause);
    workload.dropReceived(why);
    workload.failMemoryWaits(why);
    listener.epochEnded();
    workload.beginEpoch(lifecycle.epoch() + 1);
  }

  private void begin(EpochRequest request) {
    EpochSettings settings = request.settings();
    pending = request;
    lifecycle.beginEpoch(settings);
    request.apply();
    for (Link link : links.all()) {
      health.setAbsence(link.peer, null);
      link.beginEpoch(lifecycle.epoch(), settings.budget(), settings.checksums());
    }
  }

  private void resume(EpochRequest request) {
    pending = null;
    lifecycle.resume();
    int maxChunkBytes = request.settings().budget().maxChunkBytes();
    for (Link link : links.all()) {
      maxChunkBytes = Math.min(maxChunkBytes, link.peerMaxChunk());
    }
    // A failure that is still being agreed will stop the waiters again, with its own cause.
    if (lifecycle.agreedCause() == null) {
      workload.resumeMemoryWaits();
    }
    request.ready(lifecycle.epoch(), maxChunkBytes);
    listener.epochReady(lifecycle.epoch());
    if (deferredDiskFailure != null) {
      failures.raise(deferredDiskFailure);
      deferredDiskFailure = null;
    }
  }

  /** A peer that has joined and then left does not undo the reset. */
  private boolean hasJoined(Link link) {
    return link.peerEpoch() >= lifecycle.epoch() && (!link.isOpen() || Heartbeats.knowsClock(link));
  }

  private List<Integer> missingRanks() {
    return links.all().stream().filter(link -> !hasJoined(link)).map(link -> link.peer).toList();
  }

  private boolean isDrained() {
    return diskIsIdle && links.all().stream().noneMatch(Link::hasChunksToSend);
  }

  private boolean isOverdue() {
    return clock.now() - waitingSince > timeoutNanos && !health.isAnyQuiet();
  }

  /** Returns why the ranks can never meet. */
  private @Nullable Failure obstacle() {
    Failure fatal = lifecycle.fatalCause();
    if (fatal != null) {
      return fatal;
    }
    for (Link link : links.all()) {
      if (!link.isOpen() && (pending == null || !hasJoined(link))) {
        return health.absence(link.peer);
      }
    }
    return null;
  }

  private Failure timedOut() {
    List<Integer> missing = missingRanks();
    Waiter<?> first = waiters.get(0);
    String text =
        "%s made no progress for %s: %s"
            .formatted(first.title(), Durations.format(timeoutNanos), first.missing());
    return Failure.of(
        Failure.Kind.TIMEOUT, missing.isEmpty() ? ranks.self() : missing.get(0), text);
  }

  /** One caller's wait for all ranks to start or reset. */
  private final class Waiter<T extends @Nullable Object> extends Completion<T> {
    private final BlockCause cause;
    private final Supplier<T> result;

    Waiter(BlockCause cause, Supplier<T> result) {
      super(waits, cause);
      this.cause = cause;
      this.result = result;
    }

    void submit(EpochRequest request) {
      threads.tasks.execute(() -> resetInLoop(request, this));
    }

    void complete() {
      succeed(result.get());
    }

    @Override
    public String title() {
      return cause == BlockCause.CONNECT ? "the engine's start" : "the reset";
    }

    @Override
    protected String missing() {
      List<Integer> missing = missingRanks();
      return missing.isEmpty()
          ? "this rank is still releasing the old epoch's chunks"
          : ranks.names(missing) + (missing.size() == 1 ? " has" : " have") + " not joined it";
    }

    @Override
    protected void cancelInLoop(String reason) {
      if (waiters.contains(this)) {
        failures.raiseFatal(
            ranks.blame(
                Failure.Kind.CANCELLED, ranks.self(), "cancelled " + title() + ": " + reason));
      }
    }
  }
}
