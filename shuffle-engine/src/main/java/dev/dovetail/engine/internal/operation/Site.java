package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.loop.Blocked;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.transport.Surroundings;
import dev.dovetail.engine.internal.transport.Transport;
import dev.dovetail.engine.internal.wire.Bodies;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.Observer;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the operations of one rank share. */
public final class Site {
  public final Surroundings rank;
  public final Threads threads;
  public final Transport transport;
  public final Peers peers;
  public final Inboxes inboxes;
  public final Backlog backlog;
  public final Observer observer;
  public final Blocked blocked;
  final OperationMeters meters;

  /** How long an operation may make no progress. Any thread may read it. */
  public volatile long timeoutNanos;

  /** Why no operation can run: the engine has failed, is resetting or is closed. */
  public @Nullable Failure barred;

  /** Whether ranks are still agreeing on {@link #barred}, which is then only a proposal. */
  public boolean undecided;

  /** Whether consumers' callbacks are timed. Any thread may read it. */
  public volatile boolean profiling;

  private final Consumer<Failure> raise;
  private final AtomicReference<@Nullable Failure> firstFailure = new AtomicReference<>();
  private final Consumer<Failure> onFirstFailure;
  private @Nullable Failure unreported;

  public Site(
      Surroundings rank,
      Threads threads,
      Transport transport,
      Observer observer,
      Consumer<Failure> raise,
      Consumer<Failure> onFirstFailure) {
    this.raise = raise;
    this.rank = rank;
    this.threads = threads;
    this.transport = transport;
    this.peers = new Peers(rank, transport);
    this.inboxes = new Inboxes(rank, threads.driver);
    this.backlog = new Backlog(rank.ranks);
    this.observer = observer;
    this.meters = new OperationMeters(rank.memory.statistics());
    this.blocked = new Blocked(rank.memory.statistics(), threads.driver, rank.clock);
    this.onFirstFailure = onFirstFailure;
  }

  /** Returns the first failure since the last reset that nobody asked for. Any thread. */
  public @Nullable Failure firstFailure() {
    return firstFailure.get();
  }

  /** Keeps a failure if it is the first. Cancelling, resetting and closing here are not faults. */
  public void note(Failure failure) {
    boolean askedFor =
        switch (failure.kind()) {
          case CANCELLED, RESET -> true;
          case CLOSED -> failure.rank().orElse(-1) == rank.rank;
          default -> false;
        };
    if (!askedFor && firstFailure.compareAndSet(null, failure)) {
      unreported = failure;
    }
  }

  /**
   * Tells the listener of a first failure, if there is one to tell. Due once the operations that it
   * ends at once have ended, and before a reset clears what they recorded.
   */
  public void reportFailure() {
    Failure failure = unreported;
    unreported = null;
    if (failure != null) {
      onFirstFailure.accept(failure);
    }
  }

  /** Returns why work from a context of some epoch cannot begin, if that is known by now. */
  @Nullable Failure refusal(int epoch) {
    if (barred != null && !undecided) {
      return barred;
    }
    return epoch == rank.epoch
        ? null
        : Failure.of(
            Failure.Kind.RESET,
            rank.rank,
            "this context is from before a reset: ask the engine for its present one");
  }

  /** Releases the chunks of operations that have ended but were not yet extracted. */
  public void reclaim(Failure why) {
    inboxes.closeAll(why);
  }

  /** From any thread: fails the engine on every rank, and returns what to throw here. */
  public DovetailException diskFailed(Throwable cause) {
    String reason = cause instanceof IOException ? cause.getMessage() : cause.toString();
    String text = peers.name(rank.rank) + " could not use its spill files: " + reason;
    Failure failure = Failure.of(Failure.Kind.DISK, rank.rank, Bodies.fit(text));
    threads.tasks.executeBeforeCommands(() -> raise.accept(failure));
    return new DovetailException(failure, cause);
  }

  public void forgetFailure() {
    firstFailure.set(null);
  }
}
