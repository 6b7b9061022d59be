package dev.dovetail.profile.internal.trace;

import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.internal.Catalogue;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a rank's statistics say about the transports and compression of its links. */
public final class LinkFigures {
  private LinkFigures() {}

  /** Returns the peers that the rank reaches through shared memory. */
  public static BitSet sharedMemoryPeers(RankData rank) {
    BitSet peers = new BitSet();
    if (transports(rank).anyMatch("shm"::equals)) {
      Set<Labels> series = series(rank);
      IntStream.range(0, rank.ranks())
          .filter(
              peer ->
                  series.contains(Labels.of("peer", Integer.toString(peer), "transport", "shm")))
          .forEach(peers::set);
    }
    return peers;
  }

  /** Returns the transport of each of the rank's links. */
  public static Stream<String> transports(RankData rank) {
    return series(rank).stream()
        .map(labels -> labels.asMap().get("transport"))
        .filter(Objects::nonNull);
  }

  /** Returns the total of a statistic, or 0 if it is absent. */
  public static long sum(Snapshot snapshot, Metric metric) {
    return snapshot.find(metric.name()).map(Summary::sum).orElse(0L);
  }

  private static Set<Labels> series(RankData rank) {
    return rank.lifetime().series(Catalogue.PEER_TRANSPORT.name()).keySet();
  }
}
