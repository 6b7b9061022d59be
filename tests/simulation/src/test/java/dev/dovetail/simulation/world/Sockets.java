package dev.dovetail.simulation.world;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.Network;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** A machine's connections, under a level-triggered selector. */
public final class Sockets implements Network {
  static final String BROKEN = "the selector is broken";

  /** Makes the progress loop crash in its next step. */
  public boolean broken;

  final Socket[] byPeer;

  /** Whether the loop was woken since its step began. */
  boolean rung;

  private final Machine machine;
  private final BitSet changed = new BitSet();
  private long sleepsUntil;
  private boolean buffering;

  Sockets(Machine machine, int ranks) {
    this.machine = machine;
    this.byPeer = new Socket[ranks];
  }

  /** Before the engine starts: lets the seed put a buffering channel over some sockets. */
  public void bufferSomeChannels() {
    buffering = true;
  }

  @Override
  public Channel channel(int peer) {
    return buffering && machine.world.oneIn(4)
        ? new BufferedChannel(machine.world, byPeer[peer])
        : byPeer[peer];
  }

  public Socket to(int peer) {
    return byPeer[peer];
  }

  public List<Socket> all() {
    return Arrays.stream(byPeer).filter(Objects::nonNull).toList();
  }

  @Override
  public String host(int rank) {
    return "host-" + rank;
  }

  @Override
  public void wantRead(int peer, boolean wanted) {
    byPeer[peer].wantsRead = wanted;
    byPeer[peer].signal();
  }

  @Override
  public void wantWrite(int peer, boolean wanted) {
    byPeer[peer].wantsWrite = wanted;
    byPeer[peer].signal();
  }

  @Override
  public void poll(Readiness readiness) throws IOException {
    if (broken) {
      throw new IOException(BROKEN);
    }
    for (int peer = changed.nextSetBit(0); peer >= 0; peer = changed.nextSetBit(peer + 1)) {
      Socket socket = byPeer[peer];
      // Leaving some for later lets frames of different peers overtake each other.
      if (socket.isReady() && !machine.world.oneIn(4)) {
        readiness.ready(peer, socket.isReadable(), socket.isWritable());
      }
      changed.set(peer, socket.isReady());
    }
  }

  @Override
  public void await(long nanos) {
    sleepsUntil = machine.world.now() + Math.max(World.MILLISECOND, nanos);
  }

  @Override
  public void wakeUp() {
    rung = true;
    sleepsUntil = 0;
  }

  @Override
  public void close() {
    all().forEach(Socket::close);
  }

  void signal(int peer) {
    changed.set(peer);
  }

  boolean isAwake() {
    return !changed.isEmpty() || machine.world.now() >= sleepsUntil;
  }
}
