package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.WireException;

/** The epochs of a link's two ends. A peer may be one epoch behind this rank, or one ahead. */
final class LinkEpoch {
  private int local;
  private int peer = -1;
  private int peerMaxChunk;
  private int peerMaxChunkBefore;

  int local() {
    return local;
  }

  /** Returns the last epoch that the peer announced, or -1. */
  int peer() {
    return peer;
  }

  /** Returns the peer's largest chunk in this rank's epoch, which the peer may have left. */
  int peerMaxChunk() {
    return peer > local ? peerMaxChunkBefore : peerMaxChunk;
  }

  void begin(int epoch) {
    local = epoch;
  }

  void onAnnouncement(FrameHeader header) throws WireException {
    if (header.epoch != peer + 1 || header.epoch > local + 1 || header.total == 0) {
      throw new WireException("an announcement of epoch " + header.epoch + " out of turn");
    }
    peer = header.epoch;
    peerMaxChunkBefore = peerMaxChunk;
    peerMaxChunk = header.total;
  }

  /** Returns whether a frame is of this rank's epoch; it must be of the peer's. */
  boolean isCurrent(FrameHeader header) throws WireException {
    if (header.epoch != peer || peer < 0) {
      throw new WireException("a frame of epoch " + header.epoch + " in epoch " + peer);
    }
    return peer == local;
  }
}
