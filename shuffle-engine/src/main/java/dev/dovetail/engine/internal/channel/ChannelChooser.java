package dev.dovetail.engine.internal.channel;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Picks each peer's channel once the ranks have authenticated each other. */
public interface ChannelChooser {
  /** Keeps every peer on the connection that the handshake used. */
  ChannelChooser AS_CONNECTED = (peers, waiter) -> Map.of();

  /** A peer's connection, and the {@link JoinRequest#features} that it has asked for. */
  record Peer(int rank, Channel connection, int features, boolean sameHost) {}

  /** Drives exchanges with several peers at once, within the time that the start may take. */
  interface Waiter {
    void complete(String purpose, Map<Integer, Greeting> byPeer)
        throws IOException, InterruptedException;
  }

  /**
   * Returns, by rank, the channels that replace and own a connection. Readiness is still reported
   * for that connection, so a channel over another medium uses it to wake its peer.
   */
  Map<Integer, Channel> choose(List<Peer> peers, Waiter waiter)
      throws IOException, InterruptedException;
}
