package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.credit.ReceiveCredit;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/**
 * The connection to one peer. Chunks and credit flow only while both ends are in the same epoch.
 */
public final class Link {
  private enum State {
    OPEN,
    /** Still writing its last control frames; what arrives is discarded. */
    WRITE_ONLY,
    /** The same, and the output is to be shut once they are written. */
    SHUTTING_DOWN,
    CLOSED
  }

  public final int peer;
  public final ClockOffset clockOffset = new ClockOffset();
  final LinkWriter writer;
  private final Channel channel;
  private final LinkEpoch epoch;
  private final ReceiveCredit creditGiven;
  private final LinkReader reader;
  private State state = State.OPEN;
  private boolean writable = true;
  private boolean starved;

  Link(
      int peer,
      Channel channel,
      LinkEpoch epoch,
      ReceiveCredit creditGiven,
      LinkReader reader,
      LinkWriter writer) {
    this.peer = peer;
    this.channel = channel;
    this.epoch = epoch;
    this.creditGiven = creditGiven;
    this.reader = reader;
    this.writer = writer;
  }

  public String transport() {
    return channel.transport();
  }

  /** Returns whether the peer can still be heard. */
  public boolean isOpen() {
    return state == State.OPEN;
  }

  public boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Returns whether the peer can be heard, and is in this rank's epoch. */
  public boolean isInSameEpoch() {
    return isOpen() && epoch.peer() == epoch.local();
  }

  /** Returns the last epoch that the peer announced, or -1. */
  public int peerEpoch() {
    return epoch.peer();
  }

  /** Returns the peer's largest chunk in this rank's epoch. */
  public int peerMaxChunk() {
    return epoch.peerMaxChunk();
  }

  /** Returns the standing credit that this rank holds with the peer. */
  public long creditHeld() {
    return writer.credit.standing();
  }

  /** Returns the standing credit that this rank has reserved for the peer. */
  public long creditGiven() {
    return creditGiven.standing();
  }

  /** Returns how long ago a byte last came from the peer. */
  public long silenceNanos() {
    return reader.silenceNanos();
  }

  /** Takes a pause of this rank's own out of the peer's silence. */
  public void discountSilence(long pauseNanos) {
    reader.discountSilence(pauseNanos);
  }

  public boolean hasChunksToSend() {
    return writer.hasChunks();
  }

  public boolean hasControlsToSend() {
    return !writer.controls.isEmpty();
  }

  /** Queues a control frame; its body is what the caller puts into the result at once. */
  public ByteBuffer control(FrameType type, int operation, int argument) {
    writer.schedule();
    return writer.controls.add(type, epoch.local(), operation, argument, 0);
  }

  /** Takes ownership of a chunk. */
  public void send(OutgoingChunk chunk) {
    if (isInSameEpoch()) {
      writer.add(chunk);
    } else {
      chunk.release();
      chunk.origin.dropped(peer, chunk);
    }
  }

  /** Drops the queued chunks of some origins. */
  public void drop(Predicate<ChunkOrigin> which) {
    writer.drop(chunk -> which.test(chunk.origin));
    writer.schedule();
  }

  /** Drops the chunk that is arriving, if the peer's operation of that number sent it. */
  public void dropIncoming(int operation) {
    reader.dropIncoming(operation);
  }

  /** Voids the old epoch's chunks and credit, and announces the new one. */
  public void beginEpoch(int number, Budget budget, boolean checksums) {
    epoch.begin(number);
    starved = false;
    reader.endEpoch();
    creditGiven.beginEpoch(number, budget);
    writer.useChecksums(checksums && !transport().equals(Channel.SHARED_MEMORY));
    writer.controls.add(FrameType.EPOCH, number, 0, 0, budget.maxChunkBytes());
    writer.schedule();
  }

  /** Stops reading. Once the queued control frames are written, so is the end of the stream. */
  public void shutDown() {
    if (state != State.CLOSED) {
      stopReading(State.SHUTTING_DOWN);
      writer.schedule();
    }
  }

  /** As {@link #shutDown}, but a frame stuck on its way to a silent peer must free its memory. */
  public void disconnect() {
    shutDown();
    if (hasChunksToSend()) {
      close();
    }
  }

  /** Closes the channel now, and releases every chunk and all credit. */
  public void close() {
    if (state != State.CLOSED) {
      stopReading(State.CLOSED);
      writable = false;
      writer.abandon();
      writer.schedule();
      channel.close();
    }
  }

  /** Returns whether anything happened. */
  boolean read(FrameHandler handler) {
    if (state == State.CLOSED) {
      return false;
    }
    try {
      return reader.read(channel, handler);
    } catch (IOException e) {
      boolean unexpected = isOpen();
      if (e instanceof WireException && unexpected) {
        stopReading(State.WRITE_ONLY); // the peer can still be told why
      } else {
        close();
      }
      if (unexpected) {
        handler.broken(peer, e);
      }
      return true;
    }
  }

  boolean hasBufferedInput() {
    return state != State.CLOSED && channel.hasBufferedInput();
  }

  /** Gives the credit that is due and writes one batch; returns whether any byte moved. */
  boolean write() {
    if (!writable) {
      return false;
    }
    starved = isInSameEpoch() && !creditGiven.give(hasControlsToSend() || hasChunksToSend());
    try {
      boolean moved = writer.write(channel);
      starved |= writer.isStarved();
      if (state == State.SHUTTING_DOWN && writer.isFlushed()) {
        writable = false;
        channel.shutdownOutput();
      }
      return moved;
    } catch (IOException e) {
      // The peer's BYE or its reason may still be unread, so the reading side reports the failure.
      writable = false;
      return true;
    }
  }

  /** Returns whether it lacked memory to give credit or to reload a chunk. */
  boolean isStarved() {
    return starved;
  }

  boolean isChannelFull() {
    return writable && writer.isChannelFull();
  }

  private void stopReading(State next) {
    state = next;
    starved = false;
    reader.discardInput();
    reader.endEpoch();
  }
}
