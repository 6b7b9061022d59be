package dev.dovetail.engine.internal.channel.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Accepts the higher ranks, and drops every other connection. Nothing a stranger sends ends the
 * start.
 */
final class Acceptor {
  static final int MAX_PENDING_STRANGERS = 64;
  static final long HANDSHAKE_NANOS = 10_000_000_000L;

  private record Inbound(HandshakeSocket<ListenerHandshake> socket, long arrivedNanos) {}

  private final Member self;
  private final ServerSocketChannel listener;
  private final Selector selector;
  private final Roster roster;
  private final RandomGenerator random;
  private final Runnable strangerDropped;
  private final Map<SocketChannel, Inbound> oldestFirst = new LinkedHashMap<>();

  Acceptor(
      Member self,
      ServerSocketChannel listener,
      Selector selector,
      Roster roster,
      RandomGenerator random,
      Runnable strangerDropped) {
    this.self = self;
    this.listener = listener;
    this.selector = selector;
    this.roster = roster;
    this.random = random;
    this.strangerDropped = strangerDropped;
  }

  void start() throws IOException {
    listener.register(selector, SelectionKey.OP_ACCEPT, (HandshakeSocket.Ready) this::accept);
  }

  /** Takes one connection a cycle, so that a flood cannot starve the handshakes under way. */
  private void accept() throws IOException {
    SocketChannel channel = listener.accept();
    if (channel == null) {
      return;
    }
    if (oldestFirst.size() >= MAX_PENDING_STRANGERS + self.ranks()) {
      drop(firstToEvict());
    }
    try {
      var handshake = new ListenerHandshake(self, roster::isMissing, random);
      var socket = new HandshakeSocket<>(channel, selector, handshake, () -> serve(channel));
      oldestFirst.put(channel, new Inbound(socket, System.nanoTime()));
    } catch (IOException closed) {
      strangerDropped.run();
    }
    serve(channel);
  }

  private void serve(SocketChannel channel) {
    Inbound inbound = oldestFirst.get(channel);
    if (inbound == null) {
      return;
    }
    try {
      if (!inbound.socket().advance()) {
        return;
      }
    } catch (IOException closed) {
      drop(inbound);
      return;
    }
    ListenerHandshake handshake = inbound.socket().handshake();
    if (handshake.state() == Handshake.State.ESTABLISHED && roster.isMissing(handshake.peer())) {
      oldestFirst.remove(channel);
      roster.add(handshake.peer(), channel, handshake.peerHost(), handshake.peerFeatures);
      return;
    }
    if (handshake.state() == Handshake.State.MISMATCHED) {
      roster.note(handshake.peer(), "(" + handshake.peerHost() + ") " + handshake.problem());
    }
    drop(inbound);
  }

  private Inbound firstToEvict() {
    return oldestFirst.values().stream()
        .filter(inbound -> !inbound.socket().handshake().hasValidHello())
        .findFirst()
        .orElse(oldestFirst.values().iterator().next());
  }

  /** Drops handshakes that have timed out. A rank that was merely slow dials again. */
  void dropSilent(long nowNanos) {
    oldestFirst.values().stream()
        .takeWhile(inbound -> nowNanos - inbound.arrivedNanos() >= HANDSHAKE_NANOS)
        .toList()
        .forEach(this::drop);
  }

  void dropAll() {
    List.copyOf(oldestFirst.values()).forEach(this::drop);
  }

  private void drop(Inbound inbound) {
    oldestFirst.remove(inbound.socket().channel());
    inbound.socket().close();
    strangerDropped.run();
  }
}
