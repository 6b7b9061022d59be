package dev.dovetail.engine.internal.exchange;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds exchanges by name, by state and by each rank's number for them. */
public final class Directory implements Exchange.StateListener {
  /** Those that this rank has opened and that have not ended, oldest first. */
  final Set<Exchange> live = new LinkedHashSet<>();

  final Set<Exchange> failing = new LinkedHashSet<>();

  /** Each query has names of its own. */
  private final NameOrder<Exchange> outsideQueries;

  private final Openings openings;
  private final Set<Exchange> all = new LinkedHashSet<>();

  private final Map<Long, Exchange> byId = new HashMap<>();

  /** Rises while operations move. */
  long endedCount;

  /** The last look-up, since chunks come in runs. */
  private @Nullable Exchange found;

  private int foundRank;

  public Directory(int ranks, Openings openings) {
    this.openings = openings;
    this.outsideQueries = new NameOrder<>(ranks);
  }

  @Override
  public void stopped(Exchange exchange) {
    failing.add(exchange);
    openings.sendOpenIfDue(exchange);
  }

  @Override
  public void ended(Exchange exchange) {
    live.remove(exchange);
    openings.ended(exchange);
    endedCount++;
    failing.remove(exchange);
    removeIfDone(exchange);
  }

  /** Returns the exchange that a rank's next operation of a name joins; the rank must open it. */
  Exchange join(int rank, @Nullable QueryScope query, String name, Supplier<Exchange> create) {
    Exchange exchange = names(query).join(rank, name, create);
    if (exchange.unopenedRanks() == exchange.peers.length) {
      all.add(exchange);
      if (query != null) {
        query.add(exchange);
      }
    }
    return exchange;
  }

  /** Returns an exchange that a peer has opened and a rank has not, if there is one. */
  @Nullable Exchange openedOnlyBy(int peer, int rank, @Nullable QueryScope query) {
    return names(query).awaiting(rank).stream()
        .filter(exchange -> exchange.peers[peer].hasOpened())
        .findFirst()
        .orElse(null);
  }

  private NameOrder<Exchange> names(@Nullable QueryScope query) {
    return query == null ? outsideQueries : query.names;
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

  /** Forgets an exchange once this rank will hear no more of it. */
  void removeIfDone(Exchange exchange) {
    QueryScope query = exchange.query;
    boolean ignored = query != null && query.isOver();
    boolean done =
        exchange.isEnded()
            ? (ignored || exchange.unopenedRanks() == 0)
            : (ignored && exchange.local == null);
    if (!done) {
      return;
    }
    if (query != null) {
      query.remove(exchange);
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
    outsideQueries.clear();
    all.clear();

    byId.clear();
  }

  /** Ranks number their operations alike, so the rank is spread to keep hash codes apart. */
  static Long key(int rank, int id) {
    return ((long) rank << 47) | Integer.toUnsignedLong(id);
  }
}
