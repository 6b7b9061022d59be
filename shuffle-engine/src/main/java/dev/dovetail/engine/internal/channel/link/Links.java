package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.NativeMemory;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.credit.ReceiveCredit;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A rank's links, and the order in which they read and write. */
public final class Links {
  private final int rank;
  private final Network network;
  private final Memory memory;
  private final long stagingBytes;
  private final List<Link> links = new ArrayList<>();
  private final List<NativeMemory> stagingBuffers = new ArrayList<>();
  private final PeerQueue dueWrites;
  private final PeerQueue dueReads;
  private final Network.Readiness onReady = this::onReady;

  /** The peers whose channels are full. */
  private final BitSet full = new BitSet();

  private boolean anyStarved;
  private int firstToRetry;

  /**
   * Takes ownership of the network.
   *
   * @param onDiskFailure hears, in the loop, that a queued chunk could not be read back
   */
  public Links(
      JobRanks ranks,
      Network network,
      Memory memory,
      Budget budget,
      LoopClock clock,
      Executor loop,
      Consumer<Throwable> onDiskFailure,
      EngineListener listener) {
    this.rank = ranks.self();
    this.network = network;
    this.memory = memory;
    this.dueWrites = new PeerQueue(ranks.count());
    this.dueReads = new PeerQueue(ranks.count());
    this.stagingBytes = budget.allStagingBytes();
    if (!memory.tryCharge(Tier.SEND, stagingBytes)) {
      throw new IllegalStateException("the budget has no room for the links' own buffers");
    }
    for (int peer = 0; peer < ranks.count(); peer++) {
      if (peer != rank) {
        SendQueue queue = new SendQueue(memory, loop, onDiskFailure);
        LinkWriter writer =
            new LinkWriter(peer, staging(budget), queue, dueWrites, clock, listener);
        ReceiveCredit credit = new ReceiveCredit(memory, writer.controls, budget);
        LinkEpoch epoch = new LinkEpoch();
        LinkReader reader =
            new LinkReader(peer, staging(budget), epoch, credit, writer, clock, listener);
        links.add(new Link(peer, network.channel(peer), epoch, credit, reader, writer));
      }
    }
  }

  /** Returns the links in order of rank. The list is not to be changed. */
  public List<Link> all() {
    return links;
  }

  public Link to(int peer) {
    return links.get(peer < rank ? peer : peer - 1);
  }

  public int openCount() {
    return (int) links.stream().filter(Link::isOpen).count();
  }

  /** Gives each link that has something to write one batch; returns the work done. */
  public int write() {
    int work = 0;
    for (int turns = dueWrites.size(); turns > 0; turns--) {
      Link link = to(dueWrites.remove());
      boolean moved = link.write();
      anyStarved |= link.isStarved();
      boolean isFull = link.isChannelFull();
      if (isFull != full.get(link.peer)) {
        full.set(link.peer, isFull);
        network.wantWrite(link.peer, isFull);
      }
      if (moved) {
        work++;
        if (!isFull && (link.hasChunksToSend() || link.hasControlsToSend())) {
          dueWrites.add(link.peer);
        }
      }
    }
    return work;
  }

  /** Reads each channel that has something; returns the work done. */
  public int read(FrameHandler handler) throws IOException {
    network.poll(onReady);
    int work = 0;
    for (int turns = dueReads.size(); turns > 0; turns--) {
      Link link = to(dueReads.remove());
      work += link.read(handler) ? 1 : 0;
      if (link.hasBufferedInput()) {
        dueReads.add(link.peer);
      }
    }
    return work;
  }

  /** Sleeps until a channel is ready or {@link #wakeUp} is called, unless a link is due a turn. */
  public void await(long nanos) throws IOException {
    if (!isAnyDue()) {
      network.await(nanos);
    }
  }

  /** Any thread may call it. */
  public void wakeUp() {
    network.wakeUp();
  }

  /** Returns whether frames are still to be written or read. */
  public boolean isBusy() {
    return !full.isEmpty() || isAnyDue();
  }

  /** Reports the waits for credit and for room in a channel that are still open. */
  public void recordWaits() {
    links.forEach(link -> link.writer.recordWaits());
  }

  public boolean isAnyStarved() {
    return anyStarved;
  }

  /** Lets the links that lacked memory try again, a different one first each time. */
  public void retryStarved() {
    if (!anyStarved) {
      return;
    }
    anyStarved = false;
    memory.clearDemand();
    firstToRetry = (firstToRetry + 1) % links.size();
    for (int i = 0; i < links.size(); i++) {
      Link link = links.get((firstToRetry + i) % links.size());
      if (link.isStarved()) {
        dueWrites.add(link.peer);
      }
    }
  }

  /** On the spill thread: writes out chunks that wait for a peer which is not taking them. */
  public long spill(long bytesWanted, Trigger trigger) throws IOException {
    long freed = 0;
    for (int i = 0; i < links.size() && freed < bytesWanted; i++) {
      freed += links.get(i).writer.spill(bytesWanted - freed, trigger);
    }
    return freed;
  }

  /** Closes the channels and frees the links' own memory. */
  public void close() {
    links.forEach(Link::close);
    stagingBuffers.forEach(NativeMemory::free);
    network.close();
    memory.credit(stagingBytes);
  }

  private ByteBuffer staging(Budget budget) {
    NativeMemory buffer = NativeMemory.allocate(budget.stagingBytes());
    stagingBuffers.add(buffer);
    return buffer.buffer();
  }

  private boolean isAnyDue() {
    return dueWrites.size() + dueReads.size() > 0;
  }

  private void onReady(int peer, boolean readable, boolean writable) {
    if (readable) {
      dueReads.add(peer);
    }
    if (writable) {
      dueWrites.add(peer);
    }
  }
}
