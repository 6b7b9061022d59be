package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Ranks that gave one name to different operations, or that differ on who sends to whom. */
final class Mismatch {
  /** A moment for the other ranks to open it too, since it takes a majority to name a culprit. */
  private static final long GRACE_NANOS = 200_000_000;

  private final long noticedAt;
  private final Map<Integer, OperationShape> otherShapes = new HashMap<>();

  private @Nullable Failure ofRoutes;

  Mismatch(long now) {
    noticedAt = now;
  }

  void addShape(int rank, OperationShape shape) {
    otherShapes.put(rank, shape);
  }

  boolean isDue(Exchange exchange, long now) {
    return ofRoutes != null || exchange.unopenedRanks() == 0 || now - noticedAt > GRACE_NANOS;
  }

  Failure toFailure(Exchange exchange, JobRanks job) {
    if (ofRoutes != null) {
      return ofRoutes;
    }
    Map<OperationShape, List<Integer>> groups = new LinkedHashMap<>();
    for (int rank = 0; rank < exchange.peers.length; rank++) {
      if (exchange.peers[rank].hasOpened()) {
        OperationShape shape = otherShapes.getOrDefault(rank, exchange.shape);
        groups.computeIfAbsent(shape, any -> new ArrayList<>()).add(rank);
      }
    }
    List<OperationShape> bySize = new ArrayList<>(groups.keySet());
    bySize.sort((a, b) -> size(groups, a) - size(groups, b));
    List<String> views = new ArrayList<>();
    for (OperationShape shape : bySize) {
      List<Integer> ranks = groups.getOrDefault(shape, List.of());
      views.add(job.names(ranks) + " opened it as " + shape.describe());
    }
    OperationShape rarest = bySize.get(0);
    boolean outvoted = size(groups, rarest) < size(groups, bySize.get(bySize.size() - 1));
    return new Failure(
        Failure.Kind.MISMATCH,
        outvoted
            ? OptionalInt.of(groups.getOrDefault(rarest, List.of()).get(0))
            : OptionalInt.empty(),
        "ranks disagree about \"" + exchange.name + "\": " + String.join("; ", views));
  }

  /** Returns whether this rank and a peer have the same idea of who sends to whom. */
  static boolean routesAgree(Operation<?> local, int peer, PeerState state) {
    return local.hearsFrom(peer) == ((state.flags & PeerState.SENDS_TO_YOU) != 0)
        && local.sendsTo(peer) == ((state.flags & PeerState.HEARS_FROM_YOU) != 0);
  }

  void setRoutes(Operation<?> local, int rank, int peer, PeerState state) {
    boolean peerSends = (state.flags & PeerState.SENDS_TO_YOU) != 0;
    boolean inbound = local.hearsFrom(peer) != peerSends;
    int from = inbound ? peer : rank;
    int to = inbound ? rank : peer;
    String text =
        (inbound ? peerSends : local.sendsTo(peer))
            ? "rank %d sends to rank %d, which does not list it as a source".formatted(from, to)
            : "rank %d waits for rank %d, which does not list it as a destination"
                .formatted(to, from);
    ofRoutes =
        new Failure(
            Failure.Kind.MISMATCH,
            OptionalInt.empty(),
            "ranks disagree about " + local.title() + ": " + text);
  }

  private static int size(Map<OperationShape, List<Integer>> groups, OperationShape shape) {
    return groups.getOrDefault(shape, List.of()).size();
  }
}
