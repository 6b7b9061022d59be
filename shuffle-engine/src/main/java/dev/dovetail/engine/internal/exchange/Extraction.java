package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.OperationListener;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.inbox.ReceivedChunk;
import dev.dovetail.engine.internal.lifecycle.DiskFailures;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes received chunks out, on the caller's thread, reloading those on disk one at a time. */
public final class Extraction {
  private final Inboxes inboxes;
  private final Lifecycle lifecycle;
  private final DiskFailures diskFailures;
  private final Waits waits;
  private final LoopClock clock;

  public Extraction(
      Inboxes inboxes,
      Lifecycle lifecycle,
      DiskFailures diskFailures,
      Waits waits,
      LoopClock clock) {
    this.inboxes = inboxes;
    this.lifecycle = lifecycle;
    this.diskFailures = diskFailures;
    this.waits = waits;
    this.clock = clock;
  }

  /** Hands every chunk of a partition of a finished operation to a new owner. */
  public void drain(Operation<?> operation, int partition, Consumer<ReceivedChunk> owner)
      throws InterruptedException {
    Inbox inbox = operation.inbox();
    if (!operation.isDone() || operation.failure() != null || inbox == null) {
      operation.throwIfFailed();
      throw new IllegalStateException(
          operation.title() + " has not ended: await finish() first, or use consume");
    }
    OperationListener timed = timedBy(operation);
    for (ReceivedChunk chunk; (chunk = next(operation, inbox, partition)) != null; ) {
      // The clock costs more than all else that is recorded, so a run in memory is timed as one.
      long began = timed == null ? 0 : clock.read();
      do {
        owner.accept(chunk);
      } while ((chunk = inbox.pollInMemory(partition)) != null);
      if (timed != null) {
        long now = clock.read();
        timed.consumed(now - began, now, false);
      }
    }
  }

  /**
   * Hands over the chunks that have arrived, after waiting for one if there is none.
   *
   * @return false once the operation has succeeded and every chunk is taken
   */
  public boolean consume(Operation<?> operation, Consumer<ReceivedChunk> owner, long timeoutNanos)
      throws InterruptedException {
    if (timeoutNanos > 0 && !isReady(operation)) {
      operation.listener.waitBegan();
      try {
        waits.await(() -> isReady(operation), timeoutNanos);
      } finally {
        operation.reportWaitEnded(false);
      }
    } else {
      waits.await(() -> isReady(operation), timeoutNanos);
    }
    boolean ended = operation.isDone();
    operation.throwIfFailed();
    Inbox inbox = operation.inbox();
    if (inbox == null) {
      return true;
    }
    OperationListener timed = timedBy(operation);
    long now = clock.read();
    for (ReceivedChunk chunk; (chunk = inbox.pollAny(now)) != null; ) {
      ReceivedChunk loaded = load(operation, inbox, chunk);
      long began = chunk.isOnDisk() ? clock.read() : now;
      owner.accept(loaded);
      now = clock.read();
      if (timed != null) {
        timed.consumed(now - began, now, true);
      }
    }
    if (!ended || !inbox.isEmpty()) {
      return true;
    }
    requireOpen(operation, inbox);
    operation.reportWaitEnded(true);
    return false;
  }

  /** Returns a key's next chunk, in memory, or null after the last. */
  public @Nullable ReceivedChunk next(Operation<?> operation, Inbox inbox, long key)
      throws InterruptedException {
    while (true) {
      ReceivedChunk chunk = inbox.poll(key);
      if (chunk != null) {
        return load(operation, inbox, chunk);
      }
      if (inbox.isEmpty(key)) {
        requireOpen(operation, inbox);
        return null;
      }
      if (!waits.await(
          BlockCause.DISK, () -> !inbox.isBlocked(key), lifecycle.settings().timeoutNanos())) {
        throw diskFailures.report(new IOException("a write to a spill file does not return"));
      }
    }
  }

  private ReceivedChunk load(Operation<?> operation, Inbox inbox, ReceivedChunk chunk)
      throws InterruptedException {
    if (!chunk.isOnDisk()) {
      return chunk;
    }
    try {
      return inboxes.load(
          inbox, chunk, lifecycle.settings().timeoutNanos(), () -> throwIfClosed(operation, inbox));
    } catch (IOException e) {
      // Chunks that were given up meanwhile must not fail whatever the engine has gone on to.
      requireOpen(operation, inbox);
      throw diskFailures.report(e);
    }
  }

  /** Returns who hears how long callbacks take, if anyone does. */
  private @Nullable OperationListener timedBy(Operation<?> operation) {
    Exchange exchange = operation.exchange;
    return exchange != null && lifecycle.settings().timeCallbacks() ? exchange.events : null;
  }

  private static boolean isReady(Operation<?> operation) {
    Inbox inbox = operation.inbox();
    return (inbox != null && inbox.mayHaveAny())
        || (operation.isDone() && (inbox == null || inbox.isEmpty()));
  }

  /** Chunks that were reclaimed must not pass for an empty partition. */
  private void requireOpen(Operation<?> operation, Inbox inbox) throws InterruptedException {
    if (!inbox.isClosed()) {
      return;
    }
    if (!operation.abandoned && inbox.closedBy() == null) {
      // It has been stopped, and the ranks are agreeing on the cause.
      waits.await(operation, lifecycle.settings().timeoutNanos());
    }
    throwIfClosed(operation, inbox);
    throw new IllegalStateException(operation.title() + " is closed");
  }

  /** Throws why an operation's chunks are gone, as soon as that is known. */
  private void throwIfClosed(Operation<?> operation, Inbox inbox) {
    if (operation.abandoned) {
      throw new IllegalStateException(operation.title() + " is closed");
    }
    Failure why = inbox.closedBy();
    if (why != null) {
      String text = "the chunks of " + operation.title() + " are gone: " + why.text();
      throw waits.exception(new Failure(why.kind(), why.rank(), text));
    }
    operation.throwIfFailed();
  }
}
