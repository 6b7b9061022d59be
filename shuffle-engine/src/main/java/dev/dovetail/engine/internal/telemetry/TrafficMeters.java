package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.channel.frame.FramedChunk;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.EnumLabels;
import dev.dovetail.stats.internal.Shares;
import org.jspecify.annotations.Nullable;

/** The statistics of traffic and of waiting, by peer. */
final class TrafficMeters {
  /**
   * Up to this many ranks every series exists from the start, so that a rate has a base. Beyond it
   * only the next rank's does, so that each name can still be looked up.
   */
  private static final int FEW_RANKS = 32;

  final Counter wireSent;
  final Counter wireReceived;
  final Counter offers;

  private final Statistics statistics;
  private final Counter eager;
  private final Counter rendezvous;
  private final ByPeer sentBytes;
  private final ByPeer sentMessages;
  private final ByPeer receivedBytes;
  private final ByPeer receivedMessages;
  private final ByPeer[] waits = new ByPeer[WaitCause.values().length];

  // Chunks come in runs from one peer, and the loop adds each run up in plain fields.
  private int sentTo;
  private long unflushedSent;
  private long unflushedSentBytes;
  private long unflushedEager;
  private int receivedFrom;
  private long unflushedReceived;
  private long unflushedReceivedBytes;

  TrafficMeters(Statistics statistics, int rank, int ranks) {
    this.statistics = statistics;
    wireSent = statistics.counter(Catalogue.WIRE_SEND);
    wireReceived = statistics.counter(Catalogue.WIRE_RECV);
    offers = statistics.counter(Catalogue.CREDIT_OFFERS);
    eager = statistics.counter(Catalogue.EAGER_SENDS);
    rendezvous = statistics.counter(Catalogue.RENDEZVOUS_SENDS);
    sentBytes = new ByPeer(Catalogue.PEER_SEND, Labels.none(), ranks).withPeersOf(rank);
    sentMessages = new ByPeer(Catalogue.PEER_MESSAGES_SEND, Labels.none(), ranks).withPeersOf(rank);
    receivedBytes = new ByPeer(Catalogue.PEER_RECV, Labels.none(), ranks).withPeersOf(rank);
    receivedMessages =
        new ByPeer(Catalogue.PEER_MESSAGES_RECV, Labels.none(), ranks).withPeersOf(rank);
    for (WaitCause cause : WaitCause.values()) {
      String label = EnumLabels.of(cause);
      ByPeer counters = new ByPeer(Catalogue.WAIT, Labels.of("cause", label), ranks);
      if (cause == WaitCause.MEMORY || cause == WaitCause.DISK) {
        counters.of(rank);
      } else {
        counters.withPeersOf(rank);
      }
      waits[index(cause)] = counters;
    }
  }

  void sent(int peer, int payloadBytes) {
    if (peer != sentTo) {
      flush();
      sentTo = peer;
    }
    unflushedSent++;
    unflushedSentBytes += payloadBytes;
    unflushedEager += payloadBytes <= FramedChunk.EAGER_BYTES ? 1 : 0;
  }

  void received(int peer, int payloadBytes) {
    if (peer != receivedFrom) {
      flush();
      receivedFrom = peer;
    }
    unflushedReceived++;
    unflushedReceivedBytes += payloadBytes;
  }

  /** Records the chunks counted so far. Due after each cycle, and before any work completes. */
  void flush() {
    if (unflushedSent > 0) {
      sentBytes.of(sentTo).add(unflushedSentBytes);
      sentMessages.of(sentTo).add(unflushedSent);
      eager.add(unflushedEager);
      rendezvous.add(unflushedSent - unflushedEager);
      unflushedSent = unflushedSentBytes = unflushedEager = 0;
    }
    if (unflushedReceived > 0) {
      receivedBytes.of(receivedFrom).add(unflushedReceivedBytes);
      receivedMessages.of(receivedFrom).add(unflushedReceived);
      unflushedReceived = unflushedReceivedBytes = 0;
    }
  }

  /** Any thread may record waiting for memory and disk; the loop records the rest. */
  void waited(@Nullable Share share, int peer, WaitCause cause, long nanos) {
    if (nanos > 0) {
      Shares.add(share, waits[index(cause)].of(peer), nanos);
    }
  }

  @SuppressWarnings("EnumOrdinal") // an index into a table of this class alone
  private static int index(WaitCause cause) {
    return cause.ordinal();
  }

  private final class ByPeer {
    private final Metric metric;
    private final Labels labels;
    private final @Nullable Counter[] counters;

    ByPeer(Metric metric, Labels labels, int ranks) {
      this.metric = metric;
      this.labels = labels;
      this.counters = new Counter[ranks];
    }

    ByPeer withPeersOf(int rank) {
      int peers = counters.length <= FEW_RANKS ? counters.length - 1 : 1;
      for (int step = 1; step <= peers; step++) {
        of((rank + step) % counters.length);
      }
      return this;
    }

    Counter of(int peer) {
      Counter counter = counters[peer];
      if (counter == null) {
        counter = statistics.counter(metric, labels.with("peer", Integer.toString(peer)));
        counters[peer] = counter;
      }
      return counter;
    }
  }
}
