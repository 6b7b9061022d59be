package dev.dovetail.engine.internal.transport;

import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.buffer.internal.Trigger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A rank's links, and the order in which they get their turn at the socket. */
public final class Transport {
  /** A queue that moved this recently will free its memory sooner than the disk would. */
  private static final long MOVING_NANOS = 100_000_000;

  final TransportListener listener;

  private final Surroundings rank;
  private final Network network;
  private final List<Link> links = new ArrayList<>();
  private final ArrayDeque<Link> scheduled = new ArrayDeque<>();
  private final Network.Readiness onReady = this::onReady;
  private final long stagingBytes;
  private boolean anyStarved;
  private int firstToRetry;
  private int fullSockets;
  private int reads;

  public Transport(Surroundings rank, Network network, TransportListener listener) {
    this.rank = rank;
    this.network = network;
    this.listener = listener;
    this.stagingBytes = rank.budget.allStagingBytes();
    if (!rank.memory.tryCharge(Tier.SEND, stagingBytes)) {
      throw new IllegalStateException("the budget has no room for the links' own buffers");
    }
    for (int peer = 0; peer < rank.ranks; peer++) {
      if (peer != rank.rank) {
        links.add(new Link(peer, rank, this, network.stream(peer)));
      }
    }
  }

  /** Returns the links in order of rank. The list is not to be changed. */
  public List<Link> links() {
    return links;
  }

  public Link link(int peer) {
    return links.get(peer < rank.rank ? peer : peer - 1);
  }

  public String host(int peer) {
    return network.host(peer);
  }

  /** Gives each link that has something to write one batch; returns the work done. */
  public int write() {
    int work = 0;
    for (int turns = scheduled.size(); turns > 0; turns--) {
      Link link = scheduled.removeFirst();
      link.scheduled = false;
      boolean moved = link.write();
      anyStarved |= link.starved;
      if (link.isSocketFull() != link.awaitsRoom) {
        link.awaitsRoom = !link.awaitsRoom;
        fullSockets += link.awaitsRoom ? 1 : -1;
        network.wantWrite(link.peer, link.awaitsRoom);
      }
      if (moved) {
        work++;
        if (!link.awaitsRoom && (link.hasChunksToSend() || !link.sender.isFlushed())) {
          schedule(link);
        }
      }
    }
    return work;
  }

  /** Reads each socket that has something; returns the work done. */
  public int read() throws IOException {
    reads = 0;
    network.poll(onReady);
    return reads;
  }

  /** Reports the waits for credit and for room in a socket that are still open. */
  public void recordWaits() {
    links.forEach(link -> link.sender.recordWaits());
  }

  /** Returns whether a link could write without any further event. */
  public boolean hasTurnsLeft() {
    return !scheduled.isEmpty();
  }

  /** Returns whether frames are still to be written. */
  public boolean isBusy() {
    return fullSockets > 0 || hasTurnsLeft();
  }

  /** Lets the links that lacked memory try again, a different one first each time. */
  public void retryStarved() {
    if (!anyStarved) {
      return;
    }
    anyStarved = false;
    rank.memory.clearDemand();
    firstToRetry = (firstToRetry + 1) % links.size();
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get((firstToRetry + i) % links.size());
      if (link.starved) {
        schedule(link);
      }
    }
  }

  public boolean isStarved() {
    return anyStarved;
  }

  /** On the spill thread: writes out chunks that wait for a peer which is not taking them. */
  public long spill(long bytesWanted, Trigger trigger) {
    long freed = 0;
    try {
      for (Link link : links) {
        boolean stuck = rank.clock.getAsLong() - link.sender.movedAt > MOVING_NANOS;
        if (freed < bytesWanted && (stuck || trigger == Trigger.HEADROOM)) {
          freed += link.sender.queue.spill(bytesWanted - freed, trigger);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return freed;
  }

  /** Closes the sockets and frees the links' own memory. */
  public void close() {
    links.forEach(Link::free);
    scheduled.clear();
    network.close();
    rank.memory.credit(stagingBytes);
  }

  void schedule(Link link) {
    if (!link.scheduled) {
      link.scheduled = true;
      scheduled.addLast(link);
    }
  }

  private void onReady(int peer, boolean readable, boolean writable) {
    Link link = link(peer);
    if (readable && link.read()) {
      reads++;
    }
    if (writable) {
      schedule(link);
    }
  }
}
