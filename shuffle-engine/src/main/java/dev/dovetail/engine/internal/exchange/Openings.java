package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the peers of this rank's operations, and keeps each peer's in order although they come by
 * two routes: in an OPEN frame, or as an {@link Arrival} through the tree.
 *
 * <ol>
 *   <li>A relayed collective gets an OPEN too when it is slow, when it fails, and before another
 *       operation of its name. Of the two, the second to come does not count.
 *   <li>An arrival counts only after every OPEN that its rank had sent before it.
 * </ol>
 */
public final class Openings {
  private static final long LEAST_DELAY_NANOS = 100_000_000;
  private static final long DELAY_NANOS_PER_RANK = 1_000_000;

  /** An arrival with the operation that it is of. */
  record Relayed(Arrival arrival, String name, OperationShape shape) {}

  /** What has come from one peer. Its counts may wrap. */
  private static final class Origin {
    int opens;
    int seenUpTo;
    final Set<Integer> seenAbove = new HashSet<>();
    final List<Relayed> early = new ArrayList<>(0);
  }

  private final int rank;
  private final Links links;
  private final long delayNanos;
  private final Origin[] origins;

  /** The running relayed collectives that have had no OPEN, oldest first. */
  private final Map<String, Exchange> onlyRelayed = new LinkedHashMap<>();

  private int opens;
  private int sequence;

  public Openings(JobRanks ranks, Links links) {
    this.rank = ranks.self();
    this.links = links;
    this.delayNanos = LEAST_DELAY_NANOS + DELAY_NANOS_PER_RANK * ranks.count();
    this.origins = new Origin[ranks.count()];
    clear();
  }

  /** Returns how long a relayed collective runs before it gets its OPEN. */
  long delayNanos() {
    return delayNanos;
  }

  /** Makes known an operation that this rank has just opened. */
  void announce(Exchange exchange, Operation<?> operation) {
    Exchange before =
        onlyRelayed.isEmpty() || exchange.query != null ? null : onlyRelayed.get(exchange.name);
    if (before != null) {
      sendOpenIfDue(before);
    }
    if (operation.steps == null) {
      sendOpen(exchange, operation, null);
      return;
    }
    exchange.relay().add(new Arrival(rank, exchange.id(), ++sequence, opens, operation.beganAt));
    onlyRelayed.put(exchange.name, exchange);
    if (!exchange.isRunning()) {
      sendOpenIfDue(exchange);
    }
  }

  /** Sends the OPEN of a relayed collective, unless it has had one. */
  void sendOpenIfDue(Exchange exchange) {
    if (onlyRelayed.remove(exchange.name, exchange)) {
      sendOpen(exchange, Objects.requireNonNull(exchange.local), exchange.relay().own());
    }
  }

  void ended(Exchange exchange) {
    if (!onlyRelayed.isEmpty()) {
      onlyRelayed.remove(exchange.name, exchange);
    }
  }

  /** Lets every rank see who has started the collectives that are slow. */
  void tick(long now) {
    for (Exchange exchange :
        onlyRelayed.isEmpty() ? List.<Exchange>of() : List.copyOf(onlyRelayed.values())) {
      if (now - Objects.requireNonNull(exchange.local).beganAt >= delayNanos) {
        sendOpenIfDue(exchange);
      }
    }
  }

  /** Counts a peer's OPEN, and returns its arrivals that have been waiting for that one. */
  List<Relayed> countOpen(int peer) {
    Origin origin = origins[peer];
    origin.opens++;
    if (origin.early.isEmpty()) {
      return List.of();
    }
    List<Relayed> due = origin.early.stream().filter(this::isDue).toList();
    origin.early.removeIf(this::isDue);
    return due;
  }

  /** Returns true if an arrival counts now, and otherwise keeps it for {@link #countOpen}. */
  boolean admit(Relayed relayed) {
    boolean due = isDue(relayed);
    if (!due) {
      origins[relayed.arrival.rank()].early.add(relayed);
    }
    return due;
  }

  /** Returns true the first time that a peer's relayed collective comes, by either route. */
  boolean isNew(int peer, int peersSequence) {
    Origin origin = origins[peer];
    if (peersSequence - origin.seenUpTo != 1) {
      return peersSequence - origin.seenUpTo > 0 && origin.seenAbove.add(peersSequence);
    }
    do {
      origin.seenUpTo++;
    } while (!origin.seenAbove.isEmpty() && origin.seenAbove.remove(origin.seenUpTo + 1));
    return true;
  }

  /** Starts the counts of an epoch. */
  void clear() {
    opens = sequence = 0;
    onlyRelayed.clear();
    Arrays.setAll(origins, peer -> new Origin());
  }

  private boolean isDue(Relayed relayed) {
    return origins[relayed.arrival.rank()].opens - relayed.arrival.opensBefore() >= 0;
  }

  private void sendOpen(Exchange exchange, Operation<?> operation, @Nullable Arrival relayed) {
    opens++;
    QueryScope query = exchange.query;
    for (Link link : links.all()) {
      if (link.isInSameEpoch()) {
        int flags =
            (operation.sendsTo(link.peer) ? PeerState.SENDS_TO_YOU : 0)
                | (operation.hearsFrom(link.peer) ? PeerState.HEARS_FROM_YOU : 0)
                | (query == null ? 0 : PeerState.IN_QUERY)
                | (relayed == null ? 0 : PeerState.RELAYED);
        ByteBuffer body =
            link.control(FrameType.OPEN, exchange.id(), flags).putLong(operation.beganAt);
        Bodies.putText(body, exchange.name);
        operation.shape.writeTo(body);
        if (query != null) {
          body.putInt(query.numbers[rank]);
        } else if (relayed != null) {
          body.putInt(relayed.sequence());
        }
      }
    }
  }
}
