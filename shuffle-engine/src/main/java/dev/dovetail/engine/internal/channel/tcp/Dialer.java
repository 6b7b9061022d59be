package dev.dovetail.engine.internal.channel.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Connects to one lower rank. Its entry may be a crashed run's, so a failure only means trying
 * again, and a new entry replaces an attempt that hangs.
 */
final class Dialer {
  private static final long FIRST_PAUSE_NANOS = 10_000_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

  private final Member self;
  private final int peer;
  private final Selector selector;
  private final Roster roster;
  private final RandomGenerator random;
  private @Nullable Endpoint target;
  private @Nullable HandshakeSocket<DialerHandshake> socket;
  private long pauseNanos;
  private long retryAtNanos;

  Dialer(Member self, int peer, Selector selector, Roster roster, RandomGenerator random) {
    this.self = self;
    this.peer = peer;
    this.selector = selector;
    this.roster = roster;
    this.random = random;
  }

  /** Acts on the entry that the peer has now. */
  void offer(Endpoint endpoint, long nowNanos) throws IOException {
    boolean isNew = target == null || target.incarnation() != endpoint.incarnation();
    if (isNew && (socket == null || !socket.handshake().isCommitted())) {
      disconnect();
      target = endpoint;
      pauseNanos = FIRST_PAUSE_NANOS;
      roster.note(peer, "did not answer at " + endpoint);
      dial(endpoint);
    } else if (socket == null && nowNanos - retryAtNanos >= 0) {
      dial(endpoint);
    }
  }

  private void dial(Endpoint endpoint) throws IOException {
    try {
      InetAddress address = Addresses.resolve(endpoint.host());
      var handshake = new DialerHandshake(self, endpoint, random);
      SocketChannel channel = SocketChannel.open(Addresses.family(address));
      socket = new HandshakeSocket<>(channel, selector, handshake, () -> serve(endpoint));
      channel.connect(new InetSocketAddress(address, endpoint.port()));
    } catch (UnknownHostException e) {
      retryLater("advertised the host name " + endpoint.host() + ", which is unknown here");
    } catch (IOException | UnsupportedOperationException e) {
      retryLater(unreachable(endpoint, e));
    }
    serve(endpoint);
  }

  private void serve(Endpoint endpoint) throws IOException {
    HandshakeSocket<DialerHandshake> current = socket;
    try {
      if (current == null || !current.advance()) {
        return;
      }
    } catch (IOException e) {
      retryLater(unreachable(endpoint, e));
      return;
    }
    String problem = current.handshake().problem();
    switch (current.handshake().state()) {
      case ESTABLISHED -> {
        roster.add(peer, current.channel(), endpoint.host(), current.handshake().peerFeatures);
        socket = null;
      }
      case MISMATCHED ->
          throw new IOException(
              self + " cannot start: rank " + peer + " (" + endpoint + ") " + problem);
      default -> retryLater("advertised " + endpoint + ", but what listens there " + problem);
    }
  }

  private static String unreachable(Endpoint endpoint, Exception cause) {
    return "cannot be reached at %s (%s), which may be the address of an earlier run"
        .formatted(endpoint, cause.getMessage());
  }

  private void retryLater(String reason) {
    disconnect();
    roster.note(peer, reason);
    retryAtNanos = System.nanoTime() + pauseNanos;
    pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
  }

  /** Ends the attempt under way, if there is one. */
  void disconnect() {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }
}
