package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective that travels along the {@link RankTree}.
 *
 * <ol>
 *   <li>It tells a neighbour the arrivals of all ranks on this side, once it has them all.
 *   <li>When it has every arrival, it merges bytes toward the root.
 *   <li>It passes the result on, away from the root.
 * </ol>
 *
 * So every rank learns when each other began, and none succeeds before all know that.
 */
final class Relay {
  private enum Stage {
    ARRIVING,
    MERGING,
    MERGED,
    SPREADING,
    DONE
  }

  private static final class Edge {
    final int neighbour;
    final List<Arrival> heard = new ArrayList<>();
    boolean told;

    Edge(int neighbour) {
      this.neighbour = neighbour;
    }
  }

  private final JobRanks ranks;
  private final Links links;
  private final List<Edge> edges = new ArrayList<>();
  private @Nullable Arrival own;
  private int arrivals;
  private Stage stage = Stage.ARRIVING;

  Relay(JobRanks ranks, Links links) {
    this.ranks = ranks;
    this.links = links;
    RankTree.neighbours(ranks.self(), ranks.count()).forEach(rank -> edges.add(new Edge(rank)));
  }

  @Nullable Arrival own() {
    return own;
  }

  boolean isNeighbour(int peer) {
    return RankTree.toward(ranks.self(), peer) == peer;
  }

  /** Returns whether it has sent all that it will. */
  boolean isDone() {
    return stage == Stage.DONE;
  }

  /** Takes this rank's own arrival, or one that the tree has brought. */
  void add(Arrival arrival) {
    int via = RankTree.toward(ranks.self(), arrival.rank());
    arrivals++;
    own = via < 0 ? arrival : own;
    for (Edge edge : edges) {
      if (edge.neighbour == via) {
        edge.heard.add(arrival);
      }
    }
  }

  /** Sends whatever has become due in an exchange that runs. */
  void advance(Exchange exchange, RelaySteps steps) {
    for (Edge edge : edges) {
      int behind = RankTree.ranksBehind(ranks.self(), edge.neighbour, ranks.count());
      if (!edge.told && arrivals - edge.heard.size() == ranks.count() - behind) {
        edge.told = true;
        tell(edge, exchange);
      }
    }
    if (arrivals < ranks.count()) {
      return;
    }
    int inner = RankTree.toward(ranks.self(), steps.root());
    List<Integer> outer = outer(inner);
    if (stage == Stage.ARRIVING && haveDelivered(exchange, outer)) {
      stage = Stage.MERGING;
      steps.merge(
          outer, exchange.inbox, bytes -> send(exchange, listOf(inner), bytes, Stage.MERGED));
    } else if (stage == Stage.MERGED && haveDelivered(exchange, listOf(inner))) {
      stage = Stage.SPREADING;
      steps.spread(inner, exchange.inbox, bytes -> send(exchange, outer, bytes, Stage.DONE));
    }
  }

  /** Returns the neighbours whose frames its next step waits for. */
  List<Integer> awaited(Exchange exchange, RelaySteps steps) {
    int inner = RankTree.toward(ranks.self(), steps.root());
    Stream<Integer> due =
        arrivals < ranks.count()
            ? edges.stream()
                .filter(
                    edge ->
                        edge.heard.size()
                            < RankTree.ranksBehind(ranks.self(), edge.neighbour, ranks.count()))
                .map(edge -> edge.neighbour)
            : (stage == Stage.ARRIVING
                    ? outer(inner)
                    : stage == Stage.MERGED ? listOf(inner) : List.<Integer>of())
                .stream().filter(peer -> !exchange.peers[peer].hasDeliveredAll());
    return due.toList();
  }

  private void send(Exchange exchange, List<Integer> to, byte[] bytes, Stage next) {
    if (exchange.isRunning()) {
      to.forEach(peer -> exchange.pass(peer, bytes));
      stage = next;
      exchange.advance();
    }
  }

  private void tell(Edge to, Exchange exchange) {
    List<Arrival> news = new ArrayList<>(List.of(Objects.requireNonNull(own)));
    for (Edge edge : edges) {
      news.addAll(edge == to ? List.of() : edge.heard);
    }
    Link link = links.to(to.neighbour);
    for (int next = 0; next < news.size() && link.isInSameEpoch(); ) {
      ByteBuffer body = link.control(FrameType.RELAY, 0, 0);
      int end = body.position() + FrameHeader.MAX_CONTROL_BODY;
      Bodies.putText(body, exchange.name);
      exchange.shape.writeTo(body);
      while (next < news.size() && body.position() + Arrival.BYTES <= end) {
        news.get(next++).writeTo(body);
      }
    }
  }

  private List<Integer> outer(int inner) {
    return edges.stream().map(edge -> edge.neighbour).filter(peer -> peer != inner).toList();
  }

  private static List<Integer> listOf(int rankOrNone) {
    return rankOrNone < 0 ? List.of() : List.of(rankOrNone);
  }

  private static boolean haveDelivered(Exchange exchange, List<Integer> peers) {
    return peers.stream().allMatch(peer -> exchange.peers[peer].hasDeliveredAll());
  }
}
