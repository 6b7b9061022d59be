package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.channel.JoinRequest;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One authenticated connection to every other rank. The channels are non-blocking, have {@code
 * TCP_NODELAY} set and belong to no selector; the next byte of each is the first after the
 * handshake. Any thread may use the mesh.
 *
 * @param hosts the host that each rank advertised
 * @param features what each peer asks of its link
 * @param listener the non-blocking socket on which this rank still listens, unless it is the only
 *     rank. Whatever connects from now on is a stranger, for the caller to drop and count.
 */
record TcpMesh(
    Map<Integer, SocketChannel> channels,
    Map<Integer, String> hosts,
    Map<Integer, Integer> features,
    @Nullable ServerSocketChannel listener)
    implements AutoCloseable {
  /** As {@link TcpNetwork#connect}. However it ends, this rank's rendezvous entry is gone. */
  static TcpMesh connect(JoinRequest request, Runnable onPoll)
      throws IOException, InterruptedException {
    if (request.ranks() == 1) {
      return new TcpMesh(
          Map.of(), Map.of(0, request.advertisedHost().orElse(request.bindHost())), Map.of(), null);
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
    return Objects.requireNonNull(channels.get(peer));
  }

  String host(int rank) {
    return Objects.requireNonNull(hosts.get(rank));
  }

  /** Closes every socket. It may be repeated. */
  @Override
  public void close() {
    channels.values().forEach(HandshakeSocket::closeQuietly);
    if (listener != null) {
      HandshakeSocket.closeQuietly(listener);
    }
  }
}
