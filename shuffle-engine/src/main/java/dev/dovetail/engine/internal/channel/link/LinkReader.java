package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.Channel;
import dev.dovetail.engine.internal.channel.credit.ReceiveCredit;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import dev.dovetail.engine.internal.channel.frame.FrameSink;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiving half of a link. Frames of another epoch are skipped, which needs no memory. */
final class LinkReader implements FrameSink {
  private final int peer;
  private final FrameReader frames;
  private final LinkEpoch epoch;
  private final ReceiveCredit credit;
  private final LinkWriter writer;
  private final LoopClock clock;
  private final EngineListener listener;
  private @Nullable FrameHandler handler;
  private @Nullable Block incoming;
  private int incomingOperation;
  private int incomingArgument;
  private long heardAt;
  private boolean countsTraffic;

  LinkReader(
      int peer,
      ByteBuffer staging,
      LinkEpoch epoch,
      ReceiveCredit credit,
      LinkWriter writer,
      LoopClock clock,
      EngineListener listener) {
    this.peer = peer;
    this.epoch = epoch;
    this.credit = credit;
    this.writer = writer;
    this.clock = clock;
    this.listener = listener;
    this.heardAt = clock.now();
    this.frames = new FrameReader(staging, this);
  }

  /** Returns whether any byte came. */
  boolean read(Channel channel, FrameHandler to) throws IOException {
    handler = to;
    countsTraffic = !channel.reportsTraffic();
    return frames.read(channel);
  }

  long silenceNanos() {
    return clock.now() - heardAt;
  }

  void discountSilence(long nanos) {
    heardAt += Math.min(nanos, silenceNanos());
  }

  void discardInput() {
    frames.discardInput();
  }

  /** Drops the chunk that is arriving, if the peer's operation of that number sent it. */
  void dropIncoming(int operation) {
    Block block = incoming;
    if (block != null && incomingOperation == operation) {
      incoming = null;
      frames.abandonChunk();
      block.release();
    }
  }

  /** Drops the chunks of both directions, and voids their credit. */
  void endEpoch() {
    dropIncoming(incomingOperation);
    credit.revoke();
    writer.endEpoch();
  }

  @Override
  public void bytesRead(long count) {
    heardAt = clock.now();
    if (countsTraffic) {
      listener.bytesRead(count);
    }
  }

  @Override
  public void control(FrameHeader header, ByteBuffer body) throws WireException {
    if (header.type == FrameType.EPOCH) {
      epoch.onAnnouncement(header);
      endEpoch();
      writer.schedule();
    }
    boolean current = epoch.isCurrent(header);
    switch (header.type) {
      case CREDIT, GRANT, OFFER, DECLINE -> {
        if (current) {
          onCreditFrame(header);
        }
      }
      default -> handler().control(peer, header, body);
    }
  }

  @Override
  public @Nullable ByteBuffer chunkBegins(FrameHeader header) throws WireException {
    if (!epoch.isCurrent(header)) {
      return null;
    }
    Block block = credit.spend(header, handler().wants(peer, header));
    if (credit.isDue()) {
      writer.schedule();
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
    handler().chunk(peer, incomingOperation, incomingArgument, metadata, block);
  }

  private void onCreditFrame(FrameHeader header) throws WireException {
    switch (header.type) {
      case CREDIT -> writer.credit.onCredit(header.total);
      case GRANT -> writer.onGrant();
      case OFFER -> credit.onOffer(header);
      default -> credit.onDecline();
    }
    writer.schedule();
  }

  private FrameHandler handler() {
    return Objects.requireNonNull(handler);
  }
}
