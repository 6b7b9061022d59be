package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.link.OutgoingChunk;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import java.util.concurrent.atomic.AtomicLongArray;

/** The bytes inserted for each peer and not yet in its channel: what backpressure goes by. */
public final class Backlog {
  private final AtomicLongArray bytes;
  private final Lifecycle lifecycle;

  public Backlog(int ranks, Lifecycle lifecycle) {
    this.bytes = new AtomicLongArray(ranks);
    this.lifecycle = lifecycle;
  }

  /** Returns whether another chunk, of whatever size, may be queued. */
  boolean hasRoom(int peer) {
    return bytes.get(peer) < lifecycle.settings().queueBytes();
  }

  long of(int peer) {
    return bytes.get(peer);
  }

  void add(int peer, int payloadBytes, int metadataLength) {
    bytes.addAndGet(peer, Budget.charge(payloadBytes, metadataLength));
  }

  void remove(int peer, int payloadBytes, int metadataLength) {
    bytes.addAndGet(peer, -Budget.charge(payloadBytes, metadataLength));
  }

  void remove(int peer, OutgoingChunk chunk) {
    remove(peer, chunk.payloadBytes, chunk.metadataLength);
  }

  public long total() {
    long total = 0;
    for (int peer = 0; peer < bytes.length(); peer++) {
      total += bytes.get(peer);
    }
    return total;
  }
}
