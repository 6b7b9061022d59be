package dev.dovetail.engine.internal.channel.tcp;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * Ends a start early in which a rank would have to reach another host's loopback address.
 *
 * <p>Such an entry may also be a crashed run's, which must do no harm. So both ranks of the pair
 * keep changing their entries, and each gives up only a while after it saw the other's change. That
 * delay lets the other see it too, and lets a connection through a tunnel succeed.
 */
final class LoopbackWatch {
  private static final long GRACE_NANOS = 1_000_000_000;

  private final Member self;
  private final Roster roster;
  private final Map<Integer, Endpoint> firstSeen = new HashMap<>();
  private final Map<Integer, Long> aliveSinceNanos = new HashMap<>();

  LoopbackWatch(Member self, Roster roster) {
    this.self = self;
    this.roster = roster;
  }

  /** Looks at a missing peer's entry, and tells whether one of the two cannot reach the other. */
  boolean inspect(int peer, Endpoint entry, boolean mayBeLeftover, long nowNanos) {
    if (!isBlocked(peer, entry)) {
      firstSeen.remove(peer);
      aliveSinceNanos.remove(peer);
      return false;
    }
    Endpoint first = firstSeen.putIfAbsent(peer, entry);
    if (!mayBeLeftover || (first != null && !first.equals(entry))) {
      aliveSinceNanos.putIfAbsent(peer, nowNanos);
    }
    return true;
  }

  /** Throws if a live peer has been out of reach for long enough. */
  void check(long nowNanos) throws IOException {
    for (Map.Entry<Integer, Endpoint> seen : firstSeen.entrySet()) {
      int peer = seen.getKey();
      if (roster.isMissing(peer)
          && nowNanos - aliveSinceNanos.getOrDefault(peer, nowNanos) > GRACE_NANOS) {
        throw new IOException(
            self + " cannot start: rank " + peer + " " + reason(peer, seen.getValue()));
      }
    }
  }

  /** Gives the roster this cause, which says more than the refused connections that it leads to. */
  void noteReasons() {
    firstSeen.forEach((peer, entry) -> roster.note(peer, reason(peer, entry)));
  }

  private boolean isBlocked(int peer, Endpoint entry) {
    return peer < self.rank()
        ? entry.isUnreachableFrom(self.endpoint())
        : self.endpoint().isUnreachableFrom(entry);
  }

  private String reason(int peer, Endpoint entry) {
    return "is on another host, but rank %d is bound to or advertises a loopback address (%s): set DOVETAIL_BIND_HOST to an address or network interface that all ranks can reach"
        .formatted(Math.min(peer, self.rank()), peer < self.rank() ? entry : self.endpoint());
  }
}
