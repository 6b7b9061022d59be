package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.channel.JoinRequest;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One authenticated connection to every other rank. The channels are non-blocking, have {@code
 * TCP_NODELAY} set and belong to no selector; the next byte of each is the first after the
 * handshake. Any thread may use the mesh.
 */
final class TcpMesh implements AutoCloseable {
  private final int rank;
  private final String host;
  private final Map<Integer, TcpPeer> peers;
  private final @Nullable ServerSocketChannel listener;

  TcpMesh(
      int rank, String host, Map<Integer, TcpPeer> peers, @Nullable ServerSocketChannel listener) {
    this.rank = rank;
    this.host = host;
    this.peers = Map.copyOf(peers);
    this.listener = listener;
  }

  /** As {@socket TcpNetwork#connect}. However it ends, this rank's rendezvous entry is gone. */
  static TcpMesh connect(JoinRequest request, Runnable onPoll)
      throws IOException, InterruptedException {
    if (request.ranks() == 1) {
      return new TcpMesh(0, request.advertisedHost().orElse(request.bindHost()), Map.of(), null);
    }
    try {
      return Connector.connect(request, NetworkStack.identify(), onPoll);
    } catch (IOException e) {
      // An interrupt during file I/O surfaces as a closed channel.
      if (Thread.interrupted()) {
        InterruptedException interrupted = new InterruptedException("interrupted while starting");
        interrupted.initCause(e);
        throw interrupted;
      }
      throw e;
    }
  }

  /** Returns the connection to another rank. */
  SocketChannel channel(int peer) {
    return peer(peer).channel();
  }

  /**
   * Returns the non-blocking socket on which this rank still listens, or null if it is the only
   * rank. Whatever connects from now on is a stranger, for the caller to drop and count.
   */
  @Nullable ServerSocketChannel listener() {
    return listener;
  }

  /** Returns the host that a rank advertised. */
  String host(int rank) {
    return rank == this.rank ? host : peer(rank).host();
  }

  /** Closes every socket. It may be repeated. */
  @Override
  public void close() {
    peers.values().forEach(peer -> HandshakeSocket.closeQuietly(peer.channel()));
    if (listener != null) {
      HandshakeSocket.closeQuietly(listener);
    }
  }

  private TcpPeer peer(int number) {
    TcpPeer peer = peers.get(number);
    if (peer == null) {
      throw new IllegalArgumentException("rank " + number + " is not a peer of rank " + rank);
    }
    return peer;
  }
}
