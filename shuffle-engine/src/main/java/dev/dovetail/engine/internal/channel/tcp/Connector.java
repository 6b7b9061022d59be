package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.config.Hosts;
import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/** The loop that builds a mesh: a rank dials every lower rank and accepts every higher one. */
final class Connector {
  private static final int SECRET_BYTES = 32;
  private static final long SHORTEST_POLL_MILLIS = 1;
  private static final long LONGEST_POLL_MILLIS = 200;
  // The pause between polls is this part of the time waited so far.
  private static final int POLL_DIVISOR = 32;

  private final JoinRequest request;
  private final Member self;
  private final Selector selector;
  private final Roster roster;
  private final Acceptor acceptor;
  private final LoopbackWatch loopback;
  private final List<Dialer> dialers = new ArrayList<>();
  private final Set<Integer> seen = new HashSet<>();

  private Connector(
      JoinRequest request,
      Member self,
      ServerSocketChannel listener,
      Selector selector,
      Roster roster,
      RandomGenerator random) {
    this.request = request;
    this.self = self;
    this.selector = selector;
    this.roster = roster;
    acceptor = new Acceptor(self, listener, selector, roster, random, request.strangerDropped());
    loopback = new LoopbackWatch(self, roster);
    for (int peer = 0; peer < self.rank(); peer++) {
      dialers.add(new Dialer(self, peer, selector, roster, random));
    }
  }

  /** Builds the mesh of a process that runs on the given {@link NetworkStack}. */
  static TcpMesh connect(JoinRequest request, String stack, Runnable onPoll)
      throws IOException, InterruptedException {
    Rendezvous rendezvous = Objects.requireNonNull(request.rendezvous());

    Roster roster = new Roster(request.rank(), request.ranks());
    SecureRandom random = new SecureRandom();
    ServerSocketChannel listener = listen(request);
    try {
      Endpoint endpoint = advertise(request, listener, stack, random);
      Member self =
          new Member(
              request.rank(),
              request.ranks(),
              request.jobId(),
              request.token(),
              endpoint,
              request.features());
      try (Selector selector = Selector.open();
          RendezvousEntry ownEntry =
              new RendezvousEntry(
                  self,
                  rendezvous.join(self.jobId(), self.rank(), self.ranks(), request.timeout()))) {
        ownEntry.open();
        new Connector(request, self, listener, selector, roster, random).run(ownEntry, onPoll);
      }
      return roster.toMesh(self, listener);
    } catch (Throwable failure) {
      roster.closeAll();
      HandshakeSocket.closeQuietly(listener);
      throw failure;
    }
  }

  private static ServerSocketChannel listen(JoinRequest request) throws IOException {
    int port = request.port() == 0 ? 0 : request.port() + request.rank();
    ServerSocketChannel listener = null;
    try {
      InetAddress address = Addresses.toBind(request.bindHost());
      listener = ServerSocketChannel.open(Addresses.family(address));
      listener.configureBlocking(false);
      int backlog = request.ranks() + 2 * Acceptor.MAX_PENDING_STRANGERS;
      return listener.bind(new InetSocketAddress(address, port), backlog);
    } catch (IOException | UnsupportedOperationException e) {
      if (listener != null) {
        HandshakeSocket.closeQuietly(listener);
      }
      throw new IOException(
          "rank %d cannot listen on %s: %s"
              .formatted(
                  request.rank(),
                  port == 0 ? request.bindHost() : Hosts.withPort(request.bindHost(), port),
                  e instanceof UnknownHostException
                      ? "no host or network interface has that name"
                      : e.getMessage()),
          e);
    }
  }

  private static Endpoint advertise(
      JoinRequest request, ServerSocketChannel listener, String stack, RandomGenerator random)
      throws IOException {
    InetAddress bound = listener.socket().getInetAddress();
    String host = Addresses.toAdvertise(bound, request.advertisedHost());
    byte[] secret = new byte[SECRET_BYTES];
    random.nextBytes(secret);
    return new Endpoint(
        host,
        listener.socket().getLocalPort(),
        bound.isLoopbackAddress() || Addresses.isLoopback(host),
        stack,
        random.nextLong(),
        HexFormat.of().formatHex(secret),
        0);
  }

  private void run(RendezvousEntry ownEntry, Runnable onPoll)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    long pollAtNanos = startNanos;
    try {
      acceptor.start();
      while (!roster.isComplete()) {
        if (Thread.interrupted()) {
          throw new InterruptedException(self + " was interrupted while starting");
        }
        long nowNanos = System.nanoTime();
        long waitedNanos = nowNanos - startNanos;
        if (waitedNanos >= request.timeout().toNanos()) {
          throw timedOut();
        }
        long pauseMillis = waitedNanos / 1_000_000 / POLL_DIVISOR;
        pauseMillis = Math.max(SHORTEST_POLL_MILLIS, Math.min(pauseMillis, LONGEST_POLL_MILLIS));
        if (nowNanos - pollAtNanos >= 0) {
          poll(ownEntry, nowNanos);
          pollAtNanos = System.nanoTime() + pauseMillis * 1_000_000;
        }
        serveSockets(pauseMillis);
        onPoll.run();
        acceptor.dropSilent(nowNanos);
        loopback.check(nowNanos);
      }
    } finally {
      dialers.forEach(Dialer::disconnect);
      acceptor.dropAll();
    }
  }

  private void poll(RendezvousEntry ownEntry, long nowNanos) throws IOException {
    boolean blocked = false;
    for (Map.Entry<Integer, Optional<Endpoint>> found :
        ownEntry.read(roster.missing()).entrySet()) {
      int peer = found.getKey();
      if (found.getValue().isEmpty()) {
        roster.note(peer, "left an entry that is damaged, or of another version of Dovetail");
        continue;
      }
      Endpoint entry = found.getValue().get();
      blocked |= loopback.inspect(peer, entry, ownEntry.mayHoldLeftovers(), nowNanos);
      if (peer < self.rank()) {
        dialers.get(peer).offer(entry, nowNanos);
      } else if (seen.add(peer)) {
        roster.note(peer, "(" + entry.host() + ") did not connect to " + self.endpoint());
      }
    }
    if (blocked) {
      ownEntry.republish();
    }
  }

  private void serveSockets(long timeoutMillis) throws IOException {
    if (roster.isComplete()) {
      return;
    }
    selector.select(timeoutMillis);
    for (SelectionKey key : selector.selectedKeys()) {
      if (key.isValid()) {
        ((HandshakeSocket.Ready) key.attachment()).run();
      }
    }
    selector.selectedKeys().clear();
  }

  private IOException timedOut() {
    loopback.noteReasons();
    return new IOException(
        "%s could not start within %s: %s"
            .formatted(
                self,
                Durations.format(request.timeout().toNanos()),
                roster.describeMissing("did not appear in " + request.rendezvous())));
  }
}
