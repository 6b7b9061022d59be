package dev.dovetail.engine.internal.worker;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.FrameHandler;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.exchange.Exchanges;
import dev.dovetail.engine.internal.exchange.MessageReceiver;
import dev.dovetail.engine.internal.exchange.Queries;
import dev.dovetail.engine.internal.exchange.RankWorkload;
import dev.dovetail.engine.internal.exchange.Transfer;
import dev.dovetail.engine.internal.lifecycle.FailureCoordinator;
import dev.dovetail.engine.internal.lifecycle.Heartbeats;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Passes what the links report to the part of the protocol that it concerns. */
public final class Dispatcher implements FrameHandler {
  /** A table of these, unlike a switch, keeps the JIT from compiling all frames' work as one. */
  private interface Handler {
    void handle(Link link, FrameHeader header, ByteBuffer body) throws WireException;
  }

  private final Map<FrameType, Handler> handlers = new EnumMap<>(FrameType.class);
  private final Set<FrameType> ofOneEpoch =
      EnumSet.of(
          FrameType.OPEN, FrameType.FINISH, FrameType.RELAY, FrameType.QUERY, FrameType.QUERY_END);

  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final Heartbeats heartbeats;
  private final FailureCoordinator failures;
  private final Announcements announcements;
  private final Exchanges exchanges;
  private final Queries queries;
  private final MessageReceiver messages;
  private final RankWorkload workload;

  public Dispatcher(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      Heartbeats heartbeats,
      FailureCoordinator failures,
      Announcements announcements,
      Exchanges exchanges,
      Queries queries,
      MessageReceiver messages,
      RankWorkload workload) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.heartbeats = heartbeats;
    this.failures = failures;
    this.announcements = announcements;
    this.exchanges = exchanges;
    this.queries = queries;
    this.messages = messages;
    this.workload = workload;
    for (FrameType type : FrameType.values()) {
      handlers.put(type, handlerOf(type));
    }
  }

  @Override
  public void control(int peer, FrameHeader header, ByteBuffer body) throws WireException {
    Link link = links.to(peer);
    if (link.isInSameEpoch() || !ofOneEpoch.contains(header.type)) {
      Objects.requireNonNull(handlers.get(header.type)).handle(link, header, body);
    }
  }

  private Handler handlerOf(FrameType type) {
    return switch (type) {
      case PING -> heartbeats::onPing;
      case PONG -> (link, header, body) -> heartbeats.onPong(link, body);
      case NOTE -> (link, header, body) -> announcements.onNote(link.peer, body);
      case EPOCH -> (link, header, body) -> onEpoch(link);
      case BYE -> (link, header, body) -> onBye(link, body);
      case OPEN -> exchanges::onOpen;
      case FINISH -> exchanges::onFinish;
      case RELAY -> (link, header, body) -> exchanges.onRelay(link, body);
      case QUERY, QUERY_END -> queries::onFrame;
      default -> this::onAgreement;
    };
  }

  private void onAgreement(Link link, FrameHeader header, ByteBuffer body) throws WireException {
    if (header.operation == 0) {
      failures.onFrame(link.peer, header, body);
    } else if (link.isInSameEpoch()) {
      exchanges.onAgreement(link, header, body);
    }
  }

  @Override
  public boolean wants(int peer, FrameHeader header) throws WireException {
    return header.operation == Transfer.OPERATION
        ? lifecycle.acceptsWork()
        : exchanges.wants(peer, header);
  }

  @Override
  public void chunk(int peer, int operation, int argument, byte[] metadata, Block payload)
      throws WireException {
    if (operation == Transfer.OPERATION) {
      messages.arrived(peer, argument, metadata, payload);
    } else {
      exchanges.receive(peer, operation, argument, metadata, payload);
    }
  }

  @Override
  public void broken(int peer, IOException cause) {
    failures.onPeerLost(
        peer,
        cause instanceof WireException
            ? ranks.blame(
                Failure.Kind.CORRUPT, peer, "sent rank " + ranks.self() + " " + cause.getMessage())
            : ranks.blame(
                Failure.Kind.PEER_LOST, peer, "died or was cut off: " + cause.getMessage()));
  }

  private void onEpoch(Link link) {
    if (link.peerEpoch() == 0) {
      heartbeats.ping(link, -1);
    } else if (link.peerEpoch() > lifecycle.epoch()) {
      onAbsent(link.peer, ranks.blame(Failure.Kind.RESET, link.peer, "reset its engine"));
    }
  }

  /** A rank that leaves because of a failure is not its cause, so that failure is reported. */
  private void onBye(Link link, ByteBuffer body) throws WireException {
    Failure why =
        body.hasRemaining()
            ? Bodies.getFailure(body, ranks.count())
            : ranks.blame(Failure.Kind.CLOSED, link.peer, "closed its engine");
    link.close();
    onAbsent(link.peer, why);
  }

  private void onAbsent(int peer, Failure why) {
    health.setAbsence(peer, why);
    if (lifecycle.acceptsWork()) {
      workload.onAbsent(peer, why);
    }
  }
}
