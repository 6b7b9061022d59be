package dev.dovetail.prometheus;

import dev.dovetail.engine.Communicator;
import dev.dovetail.engine.Engine;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  static Map<String, Set<Integer>> ranksByAddress(List<Engine> engines) {
    Map<String, Set<Integer>> targets = new LinkedHashMap<>();
    for (Engine engine : engines) {
      for (var announced : new TreeMap<>(engine.communicator().announcements(KEY)).entrySet()) {
        targets
            .computeIfAbsent(announced.getValue(), unused -> new LinkedHashSet<>())
            .add(announced.getKey());
      }
    }
    targets.remove(WITHDRAWN);
    return targets;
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
