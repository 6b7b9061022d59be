package dev.dovetail.engine.internal.operation;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.Stored;
import dev.dovetail.engine.internal.transport.TrafficMeters.Cause;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.OperationTrace;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes received chunks out, on the caller's thread, reloading those on disk one at a time. */
public final class Extraction {
  private Extraction() {}

  /** Hands every chunk of a partition of a finished operation to a new owner. */
  public static void drain(Operation<?> operation, int partition, Consumer<Stored> owner)
      throws InterruptedException {
    Inbox inbox = operation.inbox();
    if (!operation.isDone() || operation.failure() != null || inbox == null) {
      operation.throwIfFailed();
      throw new IllegalStateException(
          operation.title() + " has not ended: await finish() first, or use consume");
    }
    Site site = operation.site;
    OperationTrace trace = site.profiling ? operation.userTrace() : null;
    for (Stored chunk; (chunk = next(operation, inbox, partition)) != null; ) {
      // The clock costs more than all else that is recorded, so a run in memory is timed as one.
      long began = trace == null ? 0 : site.rank.clock.getAsLong();
      do {
        owner.accept(chunk);
      } while ((chunk = inbox.pollInMemory(partition)) != null);
      if (trace != null) {
        site.observer.consumed(trace, site.rank.clock.getAsLong() - began);
      }
    }
  }

  /**
   * Hands over the chunks that have arrived, after waiting for one if there is none.
   *
   * @return false once the operation has succeeded and every chunk is taken
   */
  public static boolean consume(Operation<?> operation, Consumer<Stored> owner, long timeoutNanos)
      throws InterruptedException {
    Site site = operation.site;
    site.threads.driver.await(() -> hasNews(operation), timeoutNanos);
    boolean ended = operation.isDone();
    operation.throwIfFailed();
    Inbox inbox = operation.inbox();
    if (inbox == null) {
      return true;
    }
    OperationTrace trace = site.profiling ? operation.userTrace() : null;
    long now = site.rank.clock.getAsLong();
    for (Stored chunk; (chunk = inbox.pollAny(now)) != null; ) {
      Stored loaded = load(operation, inbox, chunk);
      long began = chunk.isOnDisk() ? site.rank.clock.getAsLong() : now;
      owner.accept(loaded);
      now = site.rank.clock.getAsLong();
      if (trace != null) {
        site.observer.consumed(trace, now - began);
      }
    }
    if (!ended || !inbox.isEmpty()) {
      return true;
    }
    requireOpen(operation, inbox);
    return false;
  }

  /** Returns a key's next chunk, in memory, or null after the last. */
  static @Nullable Stored next(Operation<?> operation, Inbox inbox, long key)
      throws InterruptedException {
    Site site = operation.site;
    while (true) {
      Stored chunk = inbox.poll(key);
      if (chunk != null) {
        return load(operation, inbox, chunk);
      }
      if (inbox.isEmpty(key)) {
        requireOpen(operation, inbox);
        return null;
      }
      LongConsumer waited = nanos -> site.rank.meters.waited(site.rank.rank, Cause.DISK, nanos);
      if (!site.blocked.await(waited, () -> !inbox.isBlocked(key), site.timeoutNanos)) {
        throw site.diskFailed(new IOException("a write to a spill file does not return"));
      }
    }
  }

  private static Stored load(Operation<?> operation, Inbox inbox, Stored chunk)
      throws InterruptedException {
    Site site = operation.site;
    if (!chunk.isOnDisk()) {
      return chunk;
    }
    try {
      return site.inboxes.load(
          inbox, chunk, site.timeoutNanos, () -> throwIfClosed(operation, inbox));
    } catch (IOException e) {
      // Chunks that were given up meanwhile must not fail whatever the engine has gone on to.
      requireOpen(operation, inbox);
      throw site.diskFailed(e);
    }
  }

  private static boolean hasNews(Operation<?> operation) {
    Inbox inbox = operation.inbox();
    return (inbox != null && inbox.mayHaveAny())
        || (operation.isDone() && (inbox == null || inbox.isEmpty()));
  }

  /** Chunks that were reclaimed must not pass for an empty partition. */
  private static void requireOpen(Operation<?> operation, Inbox inbox) throws InterruptedException {
    if (!inbox.isClosed()) {
      return;
    }
    if (!operation.abandoned && inbox.closedBy() == null) {
      // It has been stopped, and the ranks are agreeing on the cause.
      operation.site.threads.driver.await(operation, operation.site.timeoutNanos);
    }
    throwIfClosed(operation, inbox);
    throw new IllegalStateException(operation.title() + " is closed");
  }

  /** Throws why an operation's chunks are gone, as soon as that is known. */
  private static void throwIfClosed(Operation<?> operation, Inbox inbox) {
    if (operation.abandoned) {
      throw new IllegalStateException(operation.title() + " is closed");
    }
    Failure why = inbox.closedBy();
    if (why != null) {
      String text = "the chunks of " + operation.title() + " are gone: " + why.text();
      throw new DovetailException(new Failure(why.kind(), why.rank(), text));
    }
    operation.throwIfFailed();
  }
}
