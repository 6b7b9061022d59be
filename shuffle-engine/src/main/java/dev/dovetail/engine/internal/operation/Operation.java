package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.loop.Blocked;
import dev.dovetail.engine.internal.loop.Handle;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.OperationTrace;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A shuffle or collective as the user's threads hold it. They set it up, then pass it to the loop,
 * which binds it to the {@link Exchange} that peers may have begun already.
 */
public final class Operation<T extends @Nullable Object> extends Handle<T> {
  /** Names that start so are the engine's own, and stay out of statistics and profile. */
  public static final String OWN_PREFIX = "dovetail.";

  private static final long ABANDON_NANOS = 5_000_000_000L;

  final Site site;
  final String name;
  final Shape shape;
  final int epoch;
  final long beganAt;
  final @Nullable Object attachment;

  /** Ends a wait for memory once the operation has failed. */
  final Runnable failureCheck = this::throwIfFailed;

  /** The peers that it hears from and sends to; null stands for all. */
  @Nullable BitSet sources;

  @Nullable BitSet destinations;

  /** What a collective sends to every peer. */
  byte @Nullable [] contribution;

  /** Makes a collective's result from each rank's contribution. */
  @Nullable Function<List<byte[]>, T> assembly;

  /** Set by the user's thread before it publishes the finish. */
  volatile boolean finishing;

  long finishedAt;
  volatile @Nullable Exchange exchange;

  /** A cancel that overtook the open. */
  @Nullable Failure earlyFailure;

  /** The user has let go, so nothing that it receives will be taken. */
  volatile boolean abandoned;

  public Operation(Site site, int epoch, String name, Shape shape) {
    super(site.threads);
    this.site = site;
    this.epoch = epoch;
    this.name = name;
    this.shape = shape;
    this.beganAt = site.rank.clock.getAsLong();
    this.attachment = isOwn(name) ? null : site.observer.opening(name, shape.kind());
  }

  static boolean isOwn(String name) {
    return name.startsWith(OWN_PREFIX);
  }

  /** Before it is opened: makes it wait only for some peers. */
  public void restrict(BitSet from, BitSet to) {
    sources = from;
    destinations = to;
  }

  /** Before it is opened: makes it a collective, whose array nobody may change any more. */
  public void contribute(byte[] bytes, @Nullable Function<List<byte[]>, T> toResult) {
    contribution = bytes;
    assembly = toResult;
    finishing = true;
    finishedAt = beganAt;
  }

  /** Returns true to the first caller alone. */
  synchronized boolean beginFinish() {
    if (finishing) {
      return false;
    }
    finishedAt = site.rank.clock.getAsLong();
    finishing = true;
    return true;
  }

  /** Cancels it unless it has ended, and releases whatever it received. */
  public void abandon() {
    abandoned = true;
    if (!isDone()) {
      cancel("it was closed before it had ended");
      if (!threads.driver.isDriving()) {
        threads.driver.awaitUninterruptibly(this, ABANDON_NANOS);
      }
    }
    Inbox inbox = inbox();
    if (inbox != null) {
      inbox.close();
    }
  }

  @Override
  protected boolean block(long nanos) throws InterruptedException {
    return isOwn(name) ? site.blocked.await(Blocked.On.GATHER, this, nanos) : super.block(nanos);
  }

  void throwIfFailed() {
    Failure failure = failure();
    if (failure != null) {
      throw new DovetailException(failure);
    }
  }

  public boolean hearsFrom(int peer) {
    return sources == null || sources.get(peer);
  }

  public boolean sendsTo(int peer) {
    return destinations == null || destinations.get(peer);
  }

  /** Returns what it has received; null until the loop has opened it, or if it never will. */
  @Nullable Inbox inbox() {
    Exchange bound = exchange;
    return bound == null ? null : bound.inbox;
  }

  @Nullable OperationTrace userTrace() {
    Exchange bound = exchange;
    return bound == null || isOwn(name) ? null : bound.trace;
  }

  @Override
  public String title() {
    return shape.kind().label() + " \"" + name + "\"";
  }

  @Override
  protected String missing() {
    Exchange bound = exchange;
    return bound == null ? "this rank has yet to start it" : Blame.missing(bound);
  }

  @Override
  protected void cancelInLoop(String reason) {
    int rank = site.rank.rank;
    Failure cause =
        Failure.of(
            Failure.Kind.CANCELLED,
            rank,
            "%s cancelled %s: %s".formatted(site.peers.name(rank), title(), reason));
    Exchange bound = exchange;
    if (bound == null) {
      earlyFailure = earlyFailure == null ? cause : earlyFailure;
    } else {
      bound.propose(cause);
    }
  }
}
