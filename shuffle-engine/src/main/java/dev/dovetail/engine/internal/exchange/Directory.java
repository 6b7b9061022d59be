package dev.dovetail.engine.internal.exchange;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds exchanges by name, by state and by each rank's number for them. A rank's n-th operation of
 * a name joins the oldest exchange of that name which it is not in yet, so no count need be kept of
 * names that are no longer in use.
 */
public final class Directory implements Exchange.StateListener {
  /** The exchanges of one name that some rank has yet to open, linked from oldest to newest. */
  private static final class Unopened {
    /** The exchange that each rank joins next; null if it is in all of them. */
    final @Nullable Exchange[] nextByRank;

    @Nullable Exchange newest;

    Unopened(int ranks) {
      nextByRank = new Exchange[ranks];
    }
  }

  /** Those that this rank has opened and that have not ended, oldest first. */
  final Set<Exchange> live = new LinkedHashSet<>();

  final Set<Exchange> failing = new LinkedHashSet<>();
  private final int ranks;
  private final Map<String, Unopened> unopenedByName = new LinkedHashMap<>();
  private final Set<Exchange> all = new LinkedHashSet<>();

  private final Map<Long, Exchange> byId = new HashMap<>();

  /** The last look-up, since chunks come in runs. */
  private @Nullable Exchange found;

  private int foundRank;

  public Directory(int ranks) {
    this.ranks = ranks;
  }

  @Override
  public void stopped(Exchange exchange) {
    failing.add(exchange);
  }

  @Override
  public void ended(Exchange exchange) {
    live.remove(exchange);
    failing.remove(exchange);
    removeIfDone(exchange);
  }

  /** Returns the exchange that a rank's next operation of a name joins; the rank must open it. */
  Exchange join(int rank, String name, Supplier<Exchange> create) {
    Unopened unopened = unopenedByName.computeIfAbsent(name, any -> new Unopened(ranks));
    Exchange exchange = unopened.nextByRank[rank];
    if (exchange == null) {
      exchange = create.get();
      append(unopened, exchange);
    }
    unopened.nextByRank[rank] = exchange.next;
    if (exchange.unopenedRanks() == 1) {
      exchange.next = null;
      if (exchange == unopened.newest) {
        unopenedByName.remove(name);
      }
    }
    return exchange;
  }

  /** Returns an exchange that a peer has opened and a rank has not, if there is one. */
  @Nullable Exchange openedOnlyBy(int peer, int rank) {
    for (Unopened unopened : unopenedByName.values()) {
      Exchange exchange = unopened.nextByRank[rank];
      if (exchange != null && exchange.peers[peer].hasOpened()) {
        return exchange;
      }
    }
    return null;
  }

  private void append(Unopened unopened, Exchange exchange) {
    all.add(exchange);
    if (unopened.newest != null) {
      unopened.newest.next = exchange;
    }
    unopened.newest = exchange;
    for (int rank = 0; rank < ranks; rank++) {
      if (unopened.nextByRank[rank] == null) {
        unopened.nextByRank[rank] = exchange;
      }
    }
  }

  void number(int rank, int id, Exchange exchange) {
    byId.put(key(rank, id), exchange);
  }

  @Nullable Exchange find(int rank, int id) {
    if (found == null || rank != foundRank || found.peers[rank].id != id) {
      found = byId.get(key(rank, id));
      foundRank = rank;
    }
    return found;
  }

  /** Forgets an exchange if it has ended and no rank has yet to open it. */
  void removeIfDone(Exchange exchange) {
    if (!exchange.isEnded() || exchange.unopenedRanks() > 0) {
      return;
    }
    found = null;
    for (int rank = 0; rank < exchange.peers.length; rank++) {
      byId.remove(key(rank, exchange.peers[rank].id));
    }
    all.remove(exchange);
  }

  List<Exchange> all() {
    return List.copyOf(all);
  }

  void clear() {
    found = null;
    failing.clear();
    unopenedByName.clear();
    all.clear();

    byId.clear();
  }

  /** Ranks number their operations alike, so the rank is spread to keep hash codes apart. */
  private static Long key(int rank, int id) {
    return ((long) rank << 47) | Integer.toUnsignedLong(id);
  }
}
