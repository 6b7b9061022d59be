package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says whom an operation is waiting for, and tells the culprit from ranks that wait in turn. */
final class StallDiagnosis {
  private enum Missing {
    NOT_STARTED("not started it"),
    NOT_FINISHED("not finished inserting"),
    NOT_PASSED_ON("not passed it on"),
    IN_TRANSIT("chunks that have yet to arrive"),
    NOT_TAKING("not taken this rank's chunks");

    final String words;

    Missing(String words) {
      this.words = words;
    }
  }

  private final JobRanks job;
  private final PeerHealth health;
  private final Directory directory;
  private final Predicate<Exchange> arrivalsKnown;

  StallDiagnosis(
      JobRanks job, PeerHealth health, Directory directory, Predicate<Exchange> arrivalsKnown) {
    this.arrivalsKnown = arrivalsKnown;
    this.job = job;
    this.health = health;
    this.directory = directory;
  }

  /** Names every rank that is still missing. */
  String missing(Exchange exchange) {
    if (exchange.unopenedRanks() > 0 && !arrivalsKnown.test(exchange)) {
      return "it is too early to tell which ranks have not started it";
    }
    List<String> parts = new ArrayList<>();
    List<Integer> silent = new ArrayList<>();
    missingRanks(exchange)
        .forEach(
            (part, ranks) -> {
              parts.add(job.names(ranks) + (ranks.size() == 1 ? " has " : " have ") + part.words);
              ranks.stream().filter(health::isQuiet).forEach(silent::add);
            });
    if (exchange.steps() != null) { // any rank may be the one that does not pass it on
      silent.clear();
      IntStream.range(0, job.count()).filter(health::isQuiet).forEach(silent::add);
    }
    if (!silent.isEmpty()) {
      parts.add("no heartbeat comes from " + job.names(silent));
    }
    int awaited = awaited(exchange);
    Exchange other =
        awaited < 0 || exchange.peers[awaited].hasOpened()
            ? null
            : directory.openedOnlyBy(awaited, job.self(), exchange.query);
    if (other != null) {
      parts.add(instead(awaited, other));
    }
    if (awaited >= 0 && exchange.query != null && exchange.query.numbers[awaited] == 0) {
      parts.add("rank " + awaited + " has not opened " + exchange.query.title());
    }
    return parts.isEmpty() ? "it is about to end" : String.join("; ", parts);
  }

  /** Returns a peer that it waits for, if possible one that is not waiting itself; or -1. */
  int awaited(Exchange exchange) {
    int first = -1;
    for (List<Integer> ranks : missingRanks(exchange).values()) {
      for (int peer : ranks) {
        if (health.isQuiet(peer) || health.waitingFor(peer) < 0) {
          return peer;
        }
        first = first < 0 ? peer : first;
      }
    }
    return first;
  }

  /** Explains an operation that has made no progress for the engine's timeout. */
  Failure stalled(Exchange exchange, Operation<?> local, long timeoutNanos) {
    int awaited = awaited(exchange);
    String text =
        "%s made no progress for %s: %s"
            .formatted(local.title(), Durations.format(timeoutNanos), missing(exchange));
    if (awaited < 0) {
      return new Failure(Failure.Kind.TIMEOUT, OptionalInt.empty(), text);
    }
    BitSet seen = new BitSet();
    seen.set(job.self());
    int culprit = awaited;
    while (!seen.get(culprit) && health.waitingFor(culprit) >= 0) {
      seen.set(culprit);
      culprit = health.waitingFor(culprit);
    }
    if (seen.get(culprit)) {
      return deadlock(exchange, text);
    }
    if (culprit != awaited) {
      text += "; rank " + awaited + " in turn is held up by " + job.name(culprit);
    }
    return Failure.of(Failure.Kind.TIMEOUT, culprit, text);
  }

  /** Explains an insert that has found no room for the engine's timeout. */
  Failure blocked(Operation<?> local, int receiver, long timeoutNanos) {
    String text =
        "%s made no progress for %s: %s has no room for more chunks"
            .formatted(local.title(), Durations.format(timeoutNanos), job.name(receiver));
    return Failure.of(Failure.Kind.TIMEOUT, receiver, text);
  }

  /** Ranks wait for each other, so they are in different operations. The minority is blamed. */
  private Failure deadlock(Exchange exchange, String text) {
    List<Integer> inside = new ArrayList<>();
    List<Integer> outside = new ArrayList<>();
    for (int rank = 0; rank < exchange.peers.length; rank++) {
      (exchange.peers[rank].hasOpened() ? inside : outside).add(rank);
    }
    if (outside.isEmpty()) {
      return new Failure(
          Failure.Kind.TIMEOUT, OptionalInt.empty(), text + "; the ranks wait for each other");
    }
    if (outside.size() == inside.size()) {
      return new Failure(Failure.Kind.MISMATCH, OptionalInt.empty(), text);
    }
    int culprit = (outside.size() < inside.size() ? outside : inside).get(0);
    return Failure.of(
        Failure.Kind.MISMATCH,
        culprit,
        text + "; so " + job.name(culprit) + " is not in the same operation as the others");
  }

  private static String instead(int peer, Exchange other) {
    return "rank %d has started %s \"%s\", which this rank has not"
        .formatted(peer, other.shape.kind().label(), other.name);
  }

  private Map<Missing, List<Integer>> missingRanks(Exchange exchange) {
    Map<Missing, List<Integer>> missingRanks = new EnumMap<>(Missing.class);
    RelaySteps steps = exchange.steps();
    List<Integer> relays =
        steps == null || exchange.unopenedRanks() > 0
            ? List.of()
            : exchange.relay().awaited(exchange, steps);
    for (int peer = 0; peer < exchange.peers.length; peer++) {
      Missing part =
          peer == job.self()
              ? null
              : relays.contains(peer)
                  ? Missing.NOT_PASSED_ON
                  : missingFrom(exchange, exchange.peers[peer]);
      if (part != null) {
        missingRanks.computeIfAbsent(part, any -> new ArrayList<>()).add(peer);
      }
    }
    return missingRanks;
  }

  private static @Nullable Missing missingFrom(Exchange exchange, PeerState state) {
    if (state.satisfied
        || !exchange.isFinished()
        || (exchange.steps() != null && state.hasOpened())) {
      return state.hasTakenAll() ? null : Missing.NOT_TAKING;
    }
    if (!state.hasOpened()) {
      return Missing.NOT_STARTED;
    }
    return state.declaredChunks < 0 ? Missing.NOT_FINISHED : Missing.IN_TRANSIT;
  }
}
