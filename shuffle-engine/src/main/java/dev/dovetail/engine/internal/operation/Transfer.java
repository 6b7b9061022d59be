package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.internal.loop.Blocked;
import dev.dovetail.engine.internal.loop.Handle;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/** One end of a point-to-point message. Cancelling it concerns this rank alone. */
abstract class Transfer<T extends @Nullable Object> extends Handle<T> {
  final Site site;
  final Mailbox mailbox;
  final int epoch;
  final int peer;
  final int tag;
  @Nullable Failure cancellation;

  Transfer(Site site, Mailbox mailbox, int epoch, int peer, int tag) {
    super(site.threads);
    this.site = site;
    this.mailbox = mailbox;
    this.epoch = epoch;
    this.peer = peer;
    this.tag = tag;
  }

  /** In the loop: fails it, if it is waiting and can still be stopped. */
  abstract void abort(Failure cause);

  @Override
  protected final void cancelInLoop(String reason) {
    int rank = site.rank.rank;
    String text = "%s cancelled %s: %s".formatted(site.peers.name(rank), title(), reason);
    abort(Failure.of(Failure.Kind.CANCELLED, rank, text));
  }

  @Override
  protected final boolean block(long nanos) throws InterruptedException {
    return site.blocked.await(Blocked.On.MESSAGE, this, nanos);
  }

  @Override
  protected final long patienceNanos() {
    return site.timeoutNanos;
  }

  final Failure timedOut(String explanation) {
    return Failure.of(Failure.Kind.TIMEOUT, peer, explanation);
  }
}
