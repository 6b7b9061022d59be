package dev.dovetail.engine;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.MessageReceiver;
import dev.dovetail.engine.internal.exchange.MessageSender;
import dev.dovetail.engine.internal.exchange.ReadyEpoch;
import dev.dovetail.engine.internal.worker.Announcements;
import dev.dovetail.stats.Statistics;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connections to the others, and tagged messages between two ranks. It survives resets;
 * messages under way do not. Any thread may call it.
 *
 * <p>Messages of one sender and tag meet receives in the order of both. One that comes before its
 * receive waits in memory or on disk.
 *
 * <p>A sent chunk is the engine's, also if the call throws. A received one is the caller's to
 * close.
 */
public final class Communicator {
  private final JobRanks ranks;
  private final Intake intake;
  private final MessageSender sender;
  private final MessageReceiver receiver;
  private final Announcements announcements;
  private final Supplier<ReadyEpoch> epoch;
  private final Supplier<Statistics> statistics;

  Communicator(Protocol protocol, Supplier<ReadyEpoch> epoch, Supplier<Statistics> statistics) {
    this.ranks = protocol.ranks;
    this.intake = protocol.intake;
    this.sender = protocol.sender;
    this.receiver = protocol.receiver;
    this.announcements = protocol.announcements;
    this.epoch = epoch;
    this.statistics = statistics;
  }

  /** Returns the statistics that its traffic is recorded into. */
  public Statistics statistics() {
    return statistics.get();
  }

  /** Returns this rank's number, from 0. */
  public int rank() {
    return ranks.self();
  }

  /** Returns how many ranks there are. */
  public int ranks() {
    return ranks.count();
  }

  /** Returns the name or address that a rank's host goes by. */
  public String host(int rank) {
    return ranks.hosts().apply(ranks.check(rank));
  }

  /**
   * Sends a message, to this rank too. The engine owns the chunk from now on, also when this
   * throws. It waits only if the budget has no room for the metadata.
   *
   * @return work that succeeds once the message has left this rank
   */
  public Work<@Nullable Void> send(int peer, int tag, Chunk chunk) throws InterruptedException {
    try (chunk) {
      ReadyEpoch present = epoch.get();
      var send = sender.create(present.number(), ranks.check(peer), tag);
      intake.send(present, send, chunk.metadata, chunk.payload());
      return new PendingWork<>(send);
    }
  }

  /** Asks for the next message of a sender and tag. The caller must close the result. */
  public Work<Chunk> receive(int peer, int tag) {
    var receive =
        receiver.create(
            epoch.get().number(), ranks.check(peer), tag, received -> Chunk.received(received, -1));
    intake.receive(receive);
    return new PendingWork<>(receive);
  }

  /**
   * Tells all ranks a short fact about this one, such as an address, without waiting for them. A
   * rank has up to 64 keys; a key or value has up to 1,800 bytes. Announcements survive resets.
   */
  public void announce(String key, String value) {
    announcements.announce(key, value);
  }

  /** Returns by rank the latest values that have arrived for a key, this rank's own included. */
  public Map<Integer, String> announcements(String key) {
    return announcements.read(key);
  }
}
