package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.lifecycle.Workload;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/** All of a rank's operations and messages, as the lifecycle and the duty cycle act on them. */
public final class RankWorkload implements Workload {
  private final Directory directory;
  private final Openings openings;
  private final Queries queries;
  private final ExchangeFailures operations;
  private final MessageSender sender;
  private final MessageReceiver receiver;
  private final Links links;
  private final Inboxes inboxes;
  private final Memory memory;
  private final Waits waits;
  private long lastEndedCount = -1;
  private long lastChanges;
  private long endedAt;
  private long quietSince;

  public RankWorkload(
      Directory directory,
      Openings openings,
      Queries queries,
      ExchangeFailures operations,
      MessageSender sender,
      MessageReceiver receiver,
      Links links,
      Inboxes inboxes,
      Memory memory,
      Waits waits) {
    this.directory = directory;
    this.openings = openings;
    this.queries = queries;
    this.operations = operations;
    this.sender = sender;
    this.receiver = receiver;
    this.links = links;
    this.inboxes = inboxes;
    this.memory = memory;
    this.waits = waits;
  }

  public int openOperations() {
    return directory.live.size();
  }

  /** Returns when this rank began its oldest open operation, or 0 if there is none. */
  public long oldestBeganAt() {
    Operation<?> oldest = directory.live.isEmpty() ? null : directory.live.iterator().next().local;
    return oldest == null ? 0 : oldest.beganAt;
  }

  public boolean isBusy() {
    return !directory.live.isEmpty() || sender.isSending();
  }

  /** Returns the work done. */
  public int advance() {
    return operations.advance() + receiver.advance();
  }

  /**
   * Describes what has waited longest for a peer. A receive counts only while nothing else moves.
   */
  public @Nullable Stall stall(long now, long leastNanos) {
    boolean anyEnded = directory.endedCount != lastEndedCount;
    endedAt = anyEnded ? now : endedAt;
    quietSince =
        anyEnded || receiver.changes() != lastChanges || !directory.live.isEmpty()
            ? now
            : quietSince;
    lastEndedCount = directory.endedCount;
    lastChanges = receiver.changes();
    return now - quietSince < leastNanos
        ? operations.stall(leastNanos, now - endedAt < leastNanos)
        : receiver.stall(now - quietSince);
  }

  public void tick() {
    queries.announce();
    operations.tick();
  }

  /** This rank itself was paused, which says nothing about its peers. */
  public void extendDeadlines(long pauseNanos) {
    directory.live.forEach(exchange -> exchange.progressAt += pauseNanos);
  }

  /** A peer has reset or closed: fails what cannot do without it. */
  public void onAbsent(int peer, Failure why) {
    operations.onAbsent(peer);
    sender.onAbsent(peer, why);
    receiver.onAbsent();
  }

  /** For a loop that has crashed twice: wakes the waiters, and touches nothing else. */
  public void failWaiters(Failure cause) {
    for (Exchange exchange : directory.live) {
      if (exchange.local != null) {
        exchange.local.fail(cause);
      }
    }
    sender.failWaiters(cause);
    receiver.failWaiters(cause);
    failMemoryWaits(cause);
  }

  @Override
  public void stopOperations() {
    operations.stopAll();
  }

  @Override
  public void endOperations(Failure cause) {
    operations.endAll(cause);
  }

  @Override
  public void endMessages(Failure cause) {
    links.all().forEach(link -> link.dropIncoming(Transfer.OPERATION));
    receiver.endAll(cause);
    sender.endAll(cause);
  }

  @Override
  public void dropReceived(Failure why) {
    inboxes.closeAll(why);
  }

  @Override
  public void failMemoryWaits(Failure cause) {
    queries.endAll(cause);
    memory.failWaiters(waits.exception(cause));
  }

  @Override
  public void resumeMemoryWaits() {
    memory.resumeWaiters();
  }

  @Override
  public void beginEpoch(int number) {
    queries.beginEpoch(number);
    openings.clear();
    receiver.beginEpoch();
  }

  @Override
  public boolean isAnyFailing() {
    return !directory.failing.isEmpty();
  }

  @Override
  public int awaitedRank(long stillNanos) {
    return operations.awaitedRank(stillNanos);
  }
}
