package dev.dovetail.engine.internal.channel.tcp;

import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Which peers are connected, and the last thing known about each of the others. */
final class Roster {
  private static final int MAX_REASONS_SHOWN = 8;

  private final Map<Integer, SocketChannel> channels = new HashMap<>();
  private final Map<Integer, Integer> features = new HashMap<>();
  private final Map<Integer, String> hosts = new HashMap<>();
  private final NavigableSet<Integer> missing = new TreeSet<>();
  private final Map<Integer, String> reasons = new HashMap<>();

  Roster(int self, int ranks) {
    IntStream.range(0, ranks).filter(rank -> rank != self).forEach(missing::add);
  }

  boolean isMissing(int rank) {
    return missing.contains(rank);
  }

  boolean isComplete() {
    return missing.isEmpty();
  }

  /** Returns a copy, in order. */
  NavigableSet<Integer> missing() {
    return new TreeSet<>(missing);
  }

  TcpMesh toMesh(Member self, ServerSocketChannel listener) {
    hosts.put(self.rank(), self.endpoint().host());
    return new TcpMesh(Map.copyOf(channels), Map.copyOf(hosts), Map.copyOf(features), listener);
  }

  /** Takes ownership of the peer's channel. */
  void add(int rank, SocketChannel channel, String host, int itsFeatures) {
    features.put(rank, itsFeatures);
    missing.remove(rank);
    channels.put(rank, channel);
    hosts.put(rank, host);
  }

  /** Notes why a rank is missing, as a clause that can follow "rank 2". */
  void note(int rank, String reason) {
    if (isMissing(rank)) {
      reasons.put(rank, reason);
    }
  }

  /** Names every missing rank; {@code neverSeen} is the reason of those that have no other. */
  String describeMissing(String neverSeen) {
    Map<String, List<Integer>> byReason = new LinkedHashMap<>();
    for (int rank : missing) {
      String reason = reasons.getOrDefault(rank, neverSeen);
      if (byReason.size() >= MAX_REASONS_SHOWN && !byReason.containsKey(reason)) {
        reason = "did not connect either";
      }
      byReason.computeIfAbsent(reason, unused -> new ArrayList<>()).add(rank);
    }
    List<String> clauses = new ArrayList<>();
    byReason.forEach((reason, ranks) -> clauses.add(list(ranks) + " " + reason));
    return String.join("; ", clauses);
  }

  /** Writes "rank 2", "ranks 1, 2" or "ranks 0, 4-9". */
  private static String list(List<Integer> ranks) {
    List<String> runs = new ArrayList<>();
    int first = 0;
    while (first < ranks.size()) {
      int last = first;
      while (last + 1 < ranks.size() && ranks.get(last + 1) == ranks.get(last) + 1) {
        last++;
      }
      if (last - first < 3) {
        runs.add(ranks.get(first).toString());
        first++;
      } else {
        runs.add(ranks.get(first) + "-" + ranks.get(last));
        first = last + 1;
      }
    }
    return (ranks.size() == 1 ? "rank " : "ranks ") + String.join(", ", runs);
  }

  void closeAll() {
    channels.values().forEach(HandshakeSocket::closeQuietly);
  }
}
