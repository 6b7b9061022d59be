package dev.dovetail.engine.internal.transport;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.NativeMemory;
import dev.dovetail.engine.internal.wire.ByteStream;
import dev.dovetail.engine.internal.wire.FrameHeader;
import dev.dovetail.engine.internal.wire.FrameReader;
import dev.dovetail.engine.internal.wire.FrameSink;
import dev.dovetail.engine.internal.wire.FrameType;
import dev.dovetail.engine.internal.wire.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one peer. Chunks and credit flow only while both ends are in the same epoch;
 * frames of an earlier one are skipped, which needs no memory.
 */
public final class Link {
  private enum State {
    OPEN,
    /** Still writing its last control frames; what arrives is dropped. */
    DEAF,
    /** The same, and the output is to be shut once they are written. */
    LEAVING,
    CLOSED
  }

  public final int peer;
  public final ClockOffset clock = new ClockOffset();

  /** When a byte last came from the peer. */
  public long heardAt;

  final Sender sender;
  boolean scheduled;
  boolean starved;
  boolean awaitsRoom;

  private final Surroundings rank;
  private final Transport transport;
  private final ByteStream stream;
  private final NativeMemory input;
  private final NativeMemory output;
  private final FrameReader reader;
  private final Receiver receiver;
  private State state = State.OPEN;
  private boolean writable = true;
  private int peerEpoch = -1;
  private int peerMaxChunk;
  private int peerMaxChunkBefore;
  private @Nullable Block incoming;
  private int incomingOperation;
  private int incomingArgument;

  Link(int peer, Surroundings rank, Transport transport, ByteStream stream) {
    this.peer = peer;
    this.rank = rank;
    this.transport = transport;
    this.stream = stream;
    this.input = NativeMemory.allocate(rank.budget.stagingBytes());
    this.output = NativeMemory.allocate(rank.budget.stagingBytes());
    this.reader = new FrameReader(input.buffer(), new Sink());
    this.sender = new Sender(peer, rank, output.buffer(), new Mover());
    this.receiver = new Receiver(rank, sender.controls);
    this.heardAt = rank.now;
  }

  /** Returns whether the peer can still be heard. */
  public boolean isOpen() {
    return state == State.OPEN;
  }

  /** Returns whether the peer can be heard, and is in this rank's epoch. */
  public boolean isInStep() {
    return isOpen() && peerEpoch == rank.epoch;
  }

  /** Returns the last epoch that the peer announced, or -1. */
  public int peerEpoch() {
    return peerEpoch;
  }

  /** Returns the peer's largest chunk in this rank's epoch, which the peer may have left. */
  public int peerMaxChunk() {
    return peerEpoch > rank.epoch ? peerMaxChunkBefore : peerMaxChunk;
  }

  /** Returns the standing credit that this rank holds with the peer. */
  public long creditHeld() {
    return sender.credit();
  }

  /** Returns the standing credit that this rank has reserved for the peer. */
  public long creditGiven() {
    return receiver.standing();
  }

  public boolean hasChunksToSend() {
    return sender.hasChunks();
  }

  public boolean hasControlsToSend() {
    return !sender.controls.isEmpty();
  }

  /** Queues a control frame; its body is what the caller puts into the result at once. */
  public ByteBuffer control(FrameType type, int operation, int argument) {
    transport.schedule(this);
    return sender.controls.add(type, rank.epoch, operation, argument, 0);
  }

  /** Takes ownership of a chunk. */
  public void send(Outgoing chunk) {
    if (isInStep()) {
      sender.add(chunk);
      transport.schedule(this);
    } else {
      chunk.release();
      chunk.origin.dropped(peer, chunk);
    }
  }

  /** Drops the queued chunks of some origins. */
  public void drop(Predicate<Origin> which) {
    sender.drop(chunk -> which.test(chunk.origin));
    transport.schedule(this);
  }

  /** Drops the chunk that is arriving, if the peer's operation of that number sent it. */
  public void dropIncoming(int operation) {
    if (incomingOperation == operation) {
      dropIncoming();
    }
  }

  /** Voids the old epoch's chunks and credit, and announces this rank's present one. */
  public void beginEpoch() {
    endEpoch();
    sender.controls.add(FrameType.EPOCH, rank.epoch, 0, 0, rank.budget.maxChunkBytes());
    transport.schedule(this);
  }

  /** Stops listening. Once the queued control frames are written, so is the end of the stream. */
  public void leave() {
    if (state != State.CLOSED) {
      deafen(State.LEAVING);
      transport.schedule(this);
    }
  }

  /** As {@link #leave}, but a frame stuck on its way to a silent peer must not keep its memory. */
  public void giveUp() {
    leave();
    if (hasChunksToSend()) {
      close();
    }
  }

  public boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Closes the socket now, and releases every chunk and all credit. */
  public void close() {
    if (state != State.CLOSED) {
      deafen(State.CLOSED);
      writable = false;
      sender.abandon();
      transport.schedule(this);
      stream.close();
    }
  }

  void free() {
    close();
    input.free();
    output.free();
  }

  boolean read() {
    if (state == State.CLOSED) {
      return false;
    }
    try {
      return reader.read(stream);
    } catch (IOException e) {
      boolean unexpected = isOpen();
      if (e instanceof WireException && unexpected) {
        deafen(State.DEAF); // the peer can still be told why
      } else {
        close();
      }
      if (unexpected) {
        transport.listener.broken(peer, e);
      }
      return true;
    }
  }

  /** Makes due promises and writes one batch; returns whether any byte moved. */
  boolean write() {
    if (!writable) {
      return false;
    }
    starved = isInStep() && !receiver.promise(hasControlsToSend() || hasChunksToSend());
    try {
      boolean moved = sender.pump(stream);
      starved |= sender.isStarved();
      if (state == State.LEAVING && sender.isFlushed()) {
        writable = false;
        stream.shutdownOutput();
      }
      return moved;
    } catch (IOException e) {
      // The peer's goodbye or its reason may still be unread, so the reading side has the last
      // word.
      writable = false;
      return true;
    }
  }

  boolean isSocketFull() {
    return writable && sender.isSocketFull();
  }

  private void deafen(State next) {
    state = next;
    reader.deafen();
    endEpoch();
  }

  private void endEpoch() {
    starved = false;
    dropIncoming();
    receiver.revoke();
    sender.endEpoch();
  }

  private void dropIncoming() {
    Block block = incoming;
    incoming = null;
    if (block != null) {
      reader.abandonChunk();
      block.release();
    }
  }

  private final class Sink implements FrameSink {
    @Override
    public void bytesRead(long count) {
      heardAt = rank.now;
      rank.meters.wireReceived.add(count);
    }

    @Override
    public void control(FrameHeader header, ByteBuffer body) throws WireException {
      if (header.type == FrameType.EPOCH) {
        onEpoch(header);
      }
      boolean current = isCurrent(header);
      switch (header.type) {
        case CREDIT, GRANT, OFFER, DECLINE -> {
          if (current) {
            onCreditFrame(header);
          }
        }
        default -> transport.listener.control(peer, header, body);
      }
    }

    @Override
    public @Nullable ByteBuffer chunkBegins(FrameHeader header) throws WireException {
      if (!isCurrent(header)) {
        return null;
      }
      Block block = receiver.spend(header, transport.listener.wants(peer, header));
      if (receiver.owes()) {
        transport.schedule(Link.this);
      }
      incoming = block;
      incomingOperation = header.operation;
      incomingArgument = header.argument;
      return block == null ? null : block.buffer();
    }

    @Override
    public void chunkEnded(byte[] metadata) throws WireException {
      Block block = Objects.requireNonNull(incoming);
      incoming = null;
      transport.listener.chunk(peer, incomingOperation, incomingArgument, metadata, block);
    }

    private void onEpoch(FrameHeader header) throws WireException {
      if (header.epoch != peerEpoch + 1 || header.epoch > rank.epoch + 1 || header.total == 0) {
        throw new WireException("an announcement of epoch " + header.epoch + " out of turn");
      }
      peerEpoch = header.epoch;
      peerMaxChunkBefore = peerMaxChunk;
      peerMaxChunk = header.total;
      endEpoch();
      transport.schedule(Link.this);
    }

    private void onCreditFrame(FrameHeader header) throws WireException {
      switch (header.type) {
        case CREDIT -> sender.onCredit(header.total);
        case GRANT -> sender.onGrant();
        case OFFER -> receiver.onOffer(header);
        default -> receiver.onDecline();
      }
      transport.schedule(Link.this);
    }

    private boolean isCurrent(FrameHeader header) throws WireException {
      if (header.epoch != peerEpoch || peerEpoch < 0) {
        throw new WireException("a frame of epoch " + header.epoch + " in epoch " + peerEpoch);
      }
      return peerEpoch == rank.epoch;
    }
  }

  private final class Mover implements SendQueue.Mover {
    @Override
    public void moved(Outgoing chunk, boolean dropped) {
      rank.loop.execute(
          () -> {
            if (dropped) {
              sender.onDropped(chunk);
            }
            transport.schedule(Link.this);
          });
    }

    @Override
    public void failed(Outgoing chunk, Throwable cause) {
      rank.loop.execute(
          () -> {
            if (!chunk.dropped) {
              transport.listener.diskFailed(cause);
            }
          });
    }
  }
}
