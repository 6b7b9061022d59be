package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.internal.transport.Origin;
import dev.dovetail.engine.internal.transport.Outgoing;
import dev.dovetail.engine.internal.transport.TrafficMeters.Cause;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/** A message on its way out. It succeeds once it is in the socket and its memory is free. */
final class Send extends Transfer<@Nullable Void> implements Origin {
  private static final long WITHDRAW_NANOS = 500_000_000;

  Send(Site site, Mailbox mailbox, int epoch, int peer, int tag) {
    super(site, mailbox, epoch, peer, tag);
  }

  @Override
  public String title() {
    return "the send of tag " + tag + " to rank " + peer;
  }

  @Override
  protected String missing() {
    return site.peers.name(peer) + " has not taken it";
  }

  /** A message that has begun to move cannot be recalled, so it may still arrive. */
  @Override
  protected void expire(String explanation) throws InterruptedException {
    Failure cause = timedOut(explanation);
    threads.tasks.execute(() -> abort(cause));
    threads.driver.await(this, WITHDRAW_NANOS);
    fail(cause);
  }

  @Override
  void abort(Failure cause) {
    cancellation = cause;
    if (peer != site.rank.rank && !isDone()) {
      site.transport.link(peer).drop(origin -> origin == this);
    }
    if (site.barred != null) {
      fail(cause);
    }
  }

  @Override
  public void written(int to, Outgoing chunk) {
    site.backlog.remove(to, chunk);
    if (!isDone()) {
      site.meters.messagesSent.record(chunk.payloadBytes);
      site.rank.meters.sent(to, chunk.payloadBytes);
      site.rank.meters.flush();
      site.observer.messageSent(to, chunk.payloadBytes);
    }
    mailbox.forget(this);
    succeed(null);
  }

  /** Unless it was cancelled, the link has gone, and the mailbox is about to learn why. */
  @Override
  public void dropped(int to, Outgoing chunk) {
    site.backlog.remove(to, chunk);
    if (cancellation != null) {
      mailbox.forget(this);
      fail(cancellation);
    }
  }

  @Override
  public void waited(int to, boolean forCredit, long nanos) {
    site.rank.meters.waited(to, forCredit ? Cause.NO_CREDIT : Cause.SOCKET_FULL, nanos);
  }
}
