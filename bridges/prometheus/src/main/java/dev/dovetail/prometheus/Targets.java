package dev.dovetail.prometheus;

import dev.dovetail.engine.Communicator;
import dev.dovetail.engine.Engine;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How the ranks of a job learn where each other's endpoints are. */
final class Targets {
  private static final String KEY = "metrics";
  private static final String WITHDRAWN = "";

  private Targets() {}

  static void announce(Engine engine, InetSocketAddress bound) {
    engine.communicator().announce(KEY, address(engine, bound));
  }

  static void withdraw(Engine engine, InetSocketAddress bound) {
    Communicator communicator = engine.communicator();
    // Another endpoint may have taken over in the meantime.
    if (address(engine, bound).equals(communicator.announcements(KEY).get(engine.rank()))) {
      communicator.announce(KEY, WITHDRAWN);
    }
  }

  /** Each endpoint once, since Prometheus would count it as often as it is listed. */
  static Map<String, List<Integer>> ranksByAddress(List<ExportedRank> sources) {
    Map<String, List<Integer>> targets = new LinkedHashMap<>();
    for (ExportedRank source : sources) {
      if (source.engine != null) {
        new TreeMap<>(source.engine.communicator().announcements(KEY))
            .forEach((rank, address) -> add(targets, address, rank));
      }
    }
    targets.remove(WITHDRAWN);
    return targets;
  }

  private static void add(Map<String, List<Integer>> targets, String address, int rank) {
    List<Integer> ranks = targets.computeIfAbsent(address, unused -> new ArrayList<>());
    if (!ranks.contains(rank)) {
      ranks.add(rank);
    }
  }

  private static String address(Engine engine, InetSocketAddress bound) {
    String host =
        bound.getAddress().isAnyLocalAddress()
            ? engine.communicator().host(engine.rank())
            : bound.getAddress().getHostAddress();
    return hostAndPort(host, bound.getPort());
  }

  static String hostAndPort(String host, int port) {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }
}
