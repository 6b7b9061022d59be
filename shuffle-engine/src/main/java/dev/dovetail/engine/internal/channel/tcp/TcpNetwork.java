package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.PolledChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * TCP connections under one selector. The channels are non-blocking, so an interrupt of the thread
 * that drives the loop does not close them.
 */
public final class TcpNetwork implements Network {
  private static final System.Logger LOG = System.getLogger(TcpNetwork.class.getName());

  /** With this few peers, trying each socket takes fewer system calls than asking the selector. */
  private static final int FEW_PEERS = 1;

  private static final int POLLS_PER_SELECT = 256;
  private static final int ACCEPTS_PER_TURN = 16;

  /**
   * Within one host a larger send buffer hides no latency. It only lets bytes leave the cache, and
   * makes a congestion control that paces hold them back with timers.
   */
  private static final int SAME_HOST_SEND_BYTES = 512 << 10;

  private final TcpMesh mesh;
  private final Selector selector;
  private final @Nullable Connection[] connections;
  private final Runnable strangerDropped;
  private final Consumer<SelectionKey> onKey = this::onKey;
  private @Nullable Readiness readiness;
  private boolean interestChanged;
  private int polls;

  /** The connections whose channels are polled. */
  private Connection[] polled = {};

  /** Whether a channel may hold bytes that came while it was being chosen. */
  private boolean firstPoll = true;

  private TcpNetwork(TcpMesh mesh, Selector selector, JoinRequest request) throws IOException {
    this.mesh = mesh;
    this.strangerDropped = request.strangerDropped();
    this.selector = selector;
    this.connections = new Connection[request.ranks()];
    for (int peer = 0; peer < connections.length; peer++) {
      if (peer != request.rank()) {
        connections[peer] = new Connection(peer, mesh.channel(peer), selector);
      }
    }
    ServerSocketChannel listener = mesh.listener();
    if (listener != null) {
      listener.register(selector, SelectionKey.OP_ACCEPT);
    }
  }

  /**
   * Authenticates all ranks over TCP on the calling thread, and then asks for each peer's channel.
   * A failure leaves nothing open.
   *
   * @param onPoll runs several times a second while ranks are missing
   * @throws IOException naming the ranks that are missing, or the address that is at fault
   */
  public static Network connect(JoinRequest request, ChannelChooser chooser, Runnable onPoll)
      throws IOException, InterruptedException {
    TcpMesh mesh = TcpMesh.connect(request, onPoll);
    Selector selector = null;
    try {
      selector = Selector.open();
      TcpNetwork network = new TcpNetwork(mesh, selector, request);
      network.choose(chooser, new GreetingWaiter(request, mesh, onPoll));
      return network;
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      if (selector != null) {
        HandshakeSocket.closeQuietly(selector);
      }
      mesh.close();
      throw e;
    }
  }

  private void choose(ChannelChooser chooser, ChannelChooser.Waiter waiter)
      throws IOException, InterruptedException {
    List<ChannelChooser.Peer> peers = new ArrayList<>();
    for (Connection connection : connections) {
      if (connection != null) {
        peers.add(
            new ChannelChooser.Peer(
                connection.peer,
                connection,
                Objects.requireNonNull(mesh.features().get(connection.peer)),
                connection.sameHost));
      }
    }
    List<Connection> withPolled = new ArrayList<>();
    for (Map.Entry<Integer, Channel> chosen : chooser.choose(peers, waiter).entrySet()) {
      Connection connection = connection(chosen.getKey());
      connection.chosen = chosen.getValue();
      if (connection.chosen instanceof PolledChannel) {
        withPolled.add(connection);
      }
    }
    polled = withPolled.toArray(new Connection[0]);
  }

  @Override
  public Channel channel(int peer) {
    return connection(peer).chosen;
  }

  @Override
  public String host(int rank) {
    return mesh.host(rank);
  }

  @Override
  public void wantRead(int peer, boolean wanted) {
    connection(peer).wantsRead = wanted;
    interestChanged = true;
  }

  @Override
  public void wantWrite(int peer, boolean wanted) {
    connection(peer).wantsWrite = wanted;
    interestChanged = true;
  }

  @Override
  public void poll(Readiness listener) throws IOException {
    for (Connection connection : polled) {
      PolledChannel channel = (PolledChannel) connection.chosen;
      listener.ready(
          connection.peer,
          channel.hasBufferedInput(),
          connection.wantsWrite && channel.isWritable());
    }
    if (firstPoll
        || (connections.length - 1 - polled.length <= FEW_PEERS
            && ++polls % POLLS_PER_SELECT != 0)) {
      firstPoll = false;
      for (Connection connection : connections) {
        if (connection != null && !(connection.chosen instanceof PolledChannel)) {
          listener.ready(connection.peer, true, connection.wantsWrite);
        }
      }
      return;
    }
    updateInterest();
    readiness = listener;
    selector.selectNow(onKey);
  }

  @Override
  public void await(long nanos) throws IOException {
    updateInterest();
    readiness = null;
    boolean idle = true;
    for (Connection connection : polled) {
      idle &= ((PolledChannel) connection.chosen).beginSleep(connection.wantsWrite);
    }
    if (idle) {
      selector.select(onKey, Math.max(1, nanos / 1_000_000));
    }
    for (Connection connection : polled) {
      ((PolledChannel) connection.chosen).endSleep();
    }
  }

  @Override
  public void wakeUp() {
    selector.wakeup();
  }

  @Override
  public void close() {
    for (Connection connection : polled) {
      connection.chosen.close();
    }
    HandshakeSocket.closeQuietly(selector);
    mesh.close();
  }

  private Connection connection(int peer) {
    return Objects.requireNonNull(connections[peer], "a rank has no connection to itself");
  }

  // The selector queues every change of interest until it next selects, so changes wait for that.
  private void updateInterest() {
    if (interestChanged) {
      interestChanged = false;
      for (Connection connection : connections) {
        if (connection != null && connection.key.isValid()) {
          int write =
              connection.wantsWrite && !(connection.chosen instanceof PolledChannel)
                  ? SelectionKey.OP_WRITE
                  : 0;
          connection.key.interestOps((connection.wantsRead ? SelectionKey.OP_READ : 0) | write);
        }
      }
    }
  }

  private void onKey(SelectionKey key) {
    if (!key.isValid()) {
      return;
    }
    if (!(key.attachment() instanceof Connection connection)) {
      dropStrangers(key);
    } else if (connection.chosen instanceof PolledChannel channel) {
      channel.onConnectionReady();
    } else if (readiness != null) {
      readiness.ready(connection.peer, key.isReadable(), key.isWritable());
    }
  }

  /** Every peer is connected already, so whoever comes now is a stranger. */
  private void dropStrangers(SelectionKey key) {
    try {
      for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        SocketChannel stranger = ((ServerSocketChannel) key.channel()).accept();
        if (stranger == null) {
          return;
        }
        strangerDropped.run();
        HandshakeSocket.closeQuietly(stranger);
      }
    } catch (IOException e) {
      // Out of descriptors, say. A listener that stays ready would make the loop spin.
      LOG.log(System.Logger.Level.DEBUG, "closing the listening socket", e);
      HandshakeSocket.closeQuietly(key.channel());
    }
  }

  private static final class Connection implements Channel {
    final int peer;
    final SocketChannel channel;
    final SelectionKey key;
    final boolean sameHost;
    Channel chosen = this;
    boolean wantsRead = true;
    boolean wantsWrite;

    Connection(int peer, SocketChannel channel, Selector selector) throws IOException {
      this.peer = peer;
      this.channel = channel;
      this.key = channel.register(selector, SelectionKey.OP_READ);
      key.attach(this);
      InetAddress remote = channel.socket().getInetAddress();
      sameHost = remote.isLoopbackAddress() || remote.equals(channel.socket().getLocalAddress());
      if (sameHost) {
        channel.setOption(StandardSocketOptions.SO_SNDBUF, SAME_HOST_SEND_BYTES);
      }
    }

    @Override
    public long read(ByteBuffer[] into, int count) throws IOException {
      return count == 1 ? channel.read(into[0]) : channel.read(into, 0, count);
    }

    @Override
    public long write(ByteBuffer[] from, int first, int count) throws IOException {
      return count == 1 ? channel.write(from[first]) : channel.write(from, first, count);
    }

    @Override
    public boolean hasBufferedInput() {
      return false;
    }

    @Override
    public boolean flush() {
      return true;
    }

    @Override
    public void shutdownOutput() throws IOException {
      channel.shutdownOutput();
    }

    @Override
    public void close() {
      HandshakeSocket.closeQuietly(channel);
    }
  }
}
