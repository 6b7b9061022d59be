package dev.dovetail.simulation.world;

import dev.dovetail.engine.internal.channel.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One end of a TCP connection: bounded, with short reads and writes, stalls and resets. */
public final class Socket implements Channel {
  public long bytesRead;
  public long bytesWritten;

  /** The bytes that a {@link BufferedChannel} over it holds. */
  public int bufferedOutput;

  public int bufferedInput;
  boolean wantsRead = true;
  boolean wantsWrite;

  private final Machine machine;
  private final World world;
  private final int peer;
  private final int capacity;
  private final Tap tap;
  private Socket other;

  /** The bytes on their way to this end. */
  private byte[] inbound = new byte[0];

  private int start;
  private int end;
  private boolean stalled;
  private boolean outputShut;
  private boolean closed;
  private boolean reset;
  private long corruptAt = -1;

  private Socket(Machine machine, int peer, int capacity) {
    this.machine = machine;
    this.world = machine.world;
    this.peer = peer;
    this.capacity = capacity;
    this.tap = new Tap(world, machine.rank, peer);
    machine.sockets.byPeer[peer] = this;
  }

  static void connect(Machine a, Machine b, int capacity) {
    Socket first = new Socket(a, b.rank, capacity);
    first.other = new Socket(b, a.rank, capacity);
    first.other.other = first;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Resets the connection at both ends. Some of what was under way is lost. */
  public void sever() {
    breakOff();
    other.breakOff();
  }

  /** Makes bytes arrive at this end, whatever the other end does. */
  public void inject(byte[] bytes) {
    makeRoom(bytes.length);
    System.arraycopy(bytes, 0, inbound, end, bytes.length);
    end += bytes.length;
    signal();
  }

  /** Flips one bit, so many bytes further on in what this end writes. */
  public void corrupt(int distance) {
    corruptAt = bytesWritten + distance;
  }

  @Override
  public long read(ByteBuffer[] into, int count) throws IOException {
    world.require(!closed, "rank %d reads a socket that it has closed", machine.rank);
    if (stalled) {
      return 0;
    }
    if (start == end) {
      if (reset) {
        throw new IOException("Connection reset");
      }
      return other.outputShut ? -1 : 0;
    }
    int allowed = shorten(end - start, Branch.SHORT_READ);
    int moved = 0;
    for (int i = 0; i < count; i++) {
      int piece = Math.min(allowed - moved, into[i].remaining());
      into[i].put(inbound, start + moved, piece);
      moved += piece;
    }
    start += moved;
    bytesRead += moved;
    other.signal();
    return moved;
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) throws IOException {
    world.require(!outputShut, "rank %d writes after the end of its stream", machine.rank);
    if (reset) {
      throw new IOException("Broken pipe");
    }
    int offered = 0;
    for (int i = first; i < first + count; i++) {
      offered += from[i].remaining();
    }
    if (offered > other.room()) {
      world.reach(Branch.SOCKET_FULL);
    }
    int allowed = shorten(Math.min(offered, other.room()), Branch.SHORT_WRITE);
    other.makeRoom(allowed);
    int at = other.end;
    for (int i = first; i < first + count; i++) {
      int piece = Math.min(at + allowed - other.end, from[i].remaining());
      from[i].get(other.inbound, other.end, piece);
      other.end += piece;
    }
    if (machine.compression == null) {
      tap.see(other.inbound, at, other.end);
    }
    if (corruptAt >= bytesWritten && corruptAt < bytesWritten + allowed) {
      other.inbound[at + (int) (corruptAt - bytesWritten)] ^= (byte) (1 << world.random.nextInt(8));
    }
    bytesWritten += allowed;
    if (other.closed) {
      breakOff();
    } else if (!other.stalled && world.oneIn(50)) {
      other.stall(1_000L * world.upTo(30_000));
    }
    other.signal();
    return allowed;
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
  public void shutdownOutput() {
    outputShut = true;
    other.signal();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      world.log("%d closes its socket to %d", machine.rank, peer);
      if (start < end) {
        start = end;
        other.breakOff();
      }
      shutdownOutput();
    }
  }

  boolean isReadable() {
    return !closed && wantsRead && !stalled && (start < end || reset || other.outputShut);
  }

  boolean isWritable() {
    return !closed && wantsWrite && (reset || other.room() > 0);
  }

  boolean isReady() {
    return isReadable() || isWritable();
  }

  void signal() {
    if (isReady()) {
      machine.sockets.signal(peer);
    }
  }

  private void breakOff() {
    if (!reset && !closed) {
      world.reach(Branch.CONNECTION_RESET);
      reset = true;
      end = world.random.nextInt(start, end + 1);
      signal();
    }
  }

  /** Holds back what arrives at this end for so long. */
  public void stall(long nanos) {
    world.reach(Branch.SOCKET_STALLED);
    stalled = true;
    world.after(
        nanos,
        () -> {
          stalled = false;
          signal();
        });
  }

  private int room() {
    return Math.max(0, capacity - (end - start));
  }

  private void makeRoom(int bytes) {
    if (end + bytes > inbound.length) {
      int held = end - start;
      byte[] target = 2 * (held + bytes) > inbound.length ? new byte[2 * (held + bytes)] : inbound;
      System.arraycopy(inbound, start, target, 0, held);
      inbound = target;
      start = 0;
      end = held;
    }
  }

  private int shorten(int bytes, Branch branch) {
    if (bytes < 2 || !world.oneIn(5)) {
      return bytes;
    }
    world.reach(branch);
    return 1 + (world.oneIn(2) ? world.upTo(bytes - 2) : world.random.nextInt(bytes - 1));
  }
}
