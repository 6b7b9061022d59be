package dev.dovetail.engine.internal.channel;

import java.io.IOException;

/** Picks each peer's channel once the ranks have authenticated each other. */
public interface ChannelChooser {
  /** Keeps every peer on the connection that the handshake used. */
  ChannelChooser AS_CONNECTED = (peer, connected) -> connected;

  /**
   * Returns the peer's channel, which owns {@code connected}. Readiness is still reported for that
   * connection, so a channel over another medium uses it to wake its peer.
   */
  Channel choose(int peer, Channel connected) throws IOException;
}
