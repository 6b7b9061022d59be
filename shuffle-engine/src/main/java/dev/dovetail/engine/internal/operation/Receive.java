package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.Stored;
import dev.dovetail.profile.Failure;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wish for the next message of one sender and tag. */
final class Receive<T> extends Transfer<T> {
  private final Function<Stored, T> toResult;
  private boolean matched;
  private boolean expired;

  Receive(Site site, Mailbox mailbox, int epoch, int peer, int tag, Function<Stored, T> toResult) {
    super(site, mailbox, epoch, peer, tag);
    this.toResult = toResult;
  }

  /** In the loop: takes the next message for itself, unless it has expired. */
  synchronized @Nullable Stored poll(Inbox inbox, long key) {
    Stored message = expired ? null : inbox.poll(key);
    matched = message != null;
    return message;
  }

  synchronized boolean isExpired() {
    return expired;
  }

  /** A receive that has its message, and is only reloading it, goes on. */
  @Override
  protected void expire(String explanation) {
    synchronized (this) {
      if (matched) {
        return;
      }
      expired = true;
    }
    fail(timedOut(explanation));
    threads.tasks.execute(() -> mailbox.withdraw(this));
  }

  void complete(Stored message) {
    if (!succeed(toResult.apply(message))) {
      site.inboxes.discard(message);
    }
  }

  @Override
  public String title() {
    return "the receive of tag " + tag + " from rank " + peer;
  }

  @Override
  protected String missing() {
    return site.peers.name(peer) + " has not sent it";
  }

  @Override
  void abort(Failure cause) {
    cancellation = cause;
    if (mailbox.withdraw(this)) {
      fail(cause);
    }
  }
}
