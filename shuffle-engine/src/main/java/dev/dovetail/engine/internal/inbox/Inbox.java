package dev.dovetail.engine.internal.inbox;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The chunks that one operation has received, by key and in order. Any thread may call it; nothing
 * waits and nothing touches the disk under its lock. Every chunk in it can be spilled, which is why
 * a receiver can always make room.
 */
public final class Inbox {
  /** Told the payload bytes that a key has received. */
  public interface Sizes {
    void of(long key, long bytes);
  }

  /** While a consumer has taken a chunk this recently, senders wait for it, not for the disk. */
  private static final long CONSUMING_NANOS = 250_000_000;

  private final Inboxes all;
  private final boolean keysComeAndGo;

  /** Rises with each inbox that the rank opens. */
  final long number;

  private final Lanes lanes = new Lanes();
  private final ArrayDeque<Lane> takeable = new ArrayDeque<>(2);

  /** The lanes that may have chunks in memory, highest key first; null until a spill needs it. */
  private @Nullable PriorityQueue<Lane> spillable;

  /** Whether {@link Inboxes} lists it as worth asking to spill. */
  private boolean offered;

  private long chunks;
  private long residentBytes;
  private boolean spilling;
  private boolean pinned;
  private boolean closed;
  private @Nullable Failure closedBy;
  private boolean consumed;
  private long consumedAt;

  Inbox(Inboxes all, long number, boolean keysComeAndGo) {
    this.number = number;
    this.all = all;
    this.keysComeAndGo = keysComeAndGo;
  }

  /** Takes ownership of a chunk. */
  public synchronized void add(long key, int source, byte[] metadata, Block payload) {
    if (closed) {
      payload.release();
      return;
    }
    Lane lane = lanes.getOrAdd(key);
    lane.addLast(new Stored(key, source, metadata, payload));
    lane.totalBytes += payload.size();
    residentBytes += payload.size();
    chunks++;
    list(lane);
  }

  /** Hands over a key's oldest chunk; null if there is none, or it {@link #isBlocked}. */
  public synchronized @Nullable Stored poll(long key) {
    Lane lane = lanes.get(key);
    return lane == null ? null : take(lane);
  }

  /** As {@link #poll}, but also null if that chunk is on disk. */
  public synchronized @Nullable Stored pollInMemory(long key) {
    Lane lane = lanes.get(key);
    return lane == null || !lane.isAllResident() ? null : take(lane);
  }

  /** Hands over the oldest chunk of some key, for a consumer that takes them as they come. */
  public synchronized @Nullable Stored pollAny(long now) {
    for (Lane lane; (lane = takeable.peekFirst()) != null; ) {
      Stored chunk = take(lane);
      if (chunk != null) {
        consumed = true;
        consumedAt = now;
        return chunk;
      }
      takeable.removeFirst().listed = false;
    }
    return null;
  }

  /** Returns whether {@link #pollAny} is worth a try. */
  public synchronized boolean mayHaveAny() {
    return !takeable.isEmpty();
  }

  /** Returns whether a key's oldest chunk is being written to disk just now. */
  public synchronized boolean isBlocked(long key) {
    Lane lane = lanes.get(key);
    return lane != null && lane.isBlocked();
  }

  public synchronized boolean isEmpty(long key) {
    Lane lane = lanes.get(key);
    return lane == null || lane.isEmpty();
  }

  public synchronized boolean isEmpty() {
    return chunks == 0;
  }

  /** Returns whether the spill thread holds one of its chunks. */
  public synchronized boolean isSpilling() {
    return spilling;
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  /** Takes back a chunk that could not be delivered, as the oldest of its key. */
  public synchronized void putBack(Stored chunk) {
    if (closed) {
      all.discard(chunk);
      return;
    }
    Lane lane = lanes.getOrAdd(chunk.key);
    lane.addFirst(chunk);
    residentBytes += chunk.isOnDisk() ? 0 : chunk.payload().size();
    chunks++;
    list(lane);
  }

  /** If all chunks are in memory, keeps them there and returns true. */
  public synchronized boolean pin() {
    pinned = lanes.toList().stream().allMatch(Lane::isAllResident);
    return pinned;
  }

  public synchronized void sizes(Sizes visitor) {
    lanes.forEach(lane -> visitor.of(lane.key, lane.totalBytes));
  }

  /** Releases every chunk, now and as they come. */
  public void close() {
    close(null);
  }

  /** Returns what took the chunks from their user, or null if their own operation gave them up. */
  public synchronized @Nullable Failure closedBy() {
    return closedBy;
  }

  /** Closes it, and keeps the reason for whoever is reading a chunk. */
  public void close(@Nullable Failure why) {
    synchronized (this) {
      if (closed) {
        return;
      }
      closedBy = why;
      closed = true;
      if (chunks > 0) {
        for (Lane lane : lanes.toList()) {
          lane.spilling = false;
          for (Stored chunk; (chunk = lane.poll()) != null; ) {
            all.discard(chunk);
          }
        }
      }
      lanes.clear();
      takeable.clear();
      spillable = null;
      chunks = residentBytes = 0;
    }
    all.remove(this);
  }

  synchronized long residentBytes() {
    return residentBytes;
  }

  /** On the spill thread. High keys go first, since extraction tends to begin with the low ones. */
  long spill(long bytesWanted, Trigger trigger, long now) throws IOException {
    synchronized (this) {
      if (trigger == Trigger.RECEIVE && consumed && now - consumedAt < CONSUMING_NANOS) {
        return 0;
      }
    }
    long freed = 0;
    while (freed < bytesWanted) {
      Lane lane;
      Stored chunk;
      synchronized (this) {
        lane = nextToSpill();
        chunk = lane == null ? null : lane.pollResident();
        if (lane == null || chunk == null) {
          offered = false;
          all.withdraw(this);
          break;
        }
        residentBytes -= chunk.payload().size();
        spilling = lane.spilling = true;
      }
      freed += spill(lane, chunk, trigger);
    }
    return freed;
  }

  private long spill(Lane lane, Stored chunk, Trigger trigger) throws IOException {
    Block payload = chunk.payload();
    long charge = payload.charge();
    Stored outcome = chunk;
    try {
      long position = all.memory.store().write(chunk.source, chunk.metadata, payload, trigger);
      outcome = new Stored(lane.key, position);
      payload.release();
      return charge;
    } finally {
      endSpill(lane, outcome);
      all.driver.wake();
    }
  }

  private @Nullable Lane nextToSpill() {
    if (closed || pinned) {
      return null;
    }
    PriorityQueue<Lane> queue = spillable;
    if (queue == null) {
      queue = spillable = new PriorityQueue<>((a, b) -> Long.compare(b.key, a.key));
      for (Lane lane : lanes.toList()) {
        lane.spillable = true;
        queue.add(lane);
      }
    }
    while (!queue.isEmpty() && !queue.element().hasResident()) {
      queue.remove().spillable = false;
    }
    return queue.peek();
  }

  private synchronized void endSpill(Lane lane, Stored outcome) {
    spilling = lane.spilling = false;
    if (closed) {
      all.discard(outcome);
      return;
    }
    if (outcome.isOnDisk()) {
      lane.addSpilled(outcome.diskPosition);
    } else {
      lane.addFirst(outcome);
      residentBytes += outcome.payload().size();
    }
    list(lane);
  }

  private @Nullable Stored take(Lane lane) {
    Stored chunk = lane.poll();
    if (chunk != null) {
      chunks--;
      residentBytes -= chunk.isOnDisk() ? 0 : chunk.payload().size();
      if (keysComeAndGo && lane.isEmpty()) {
        lanes.remove(lane);
        if (spillable != null && spillable.size() > 2 * lanes.size()) {
          spillable = null; // it holds mostly removed lanes, and the next spill builds it anew
        }
      }
    }
    return chunk;
  }

  private void list(Lane lane) {
    if (!lane.listed && !keysComeAndGo) {
      lane.listed = true;
      takeable.addLast(lane);
    }
    if (lane.hasResident()) {
      if (spillable != null && !lane.spillable) {
        lane.spillable = true;
        spillable.add(lane);
      }
      if (!offered) {
        offered = true;
        all.offer(this);
      }
    }
  }
}
