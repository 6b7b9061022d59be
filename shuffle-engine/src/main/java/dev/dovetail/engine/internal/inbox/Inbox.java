package dev.dovetail.engine.internal.inbox;

import dev.dovetail.buffer.internal.Account;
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
  private final boolean removesEmptyQueues;

  /** Rises with each inbox that the rank opens. */
  final long number;

  /** Whose its chunks are, if they are a query's. */
  public final @Nullable Account account;

  private final ChunkQueues queues = new ChunkQueues();
  private final ArrayDeque<ChunkQueue> takeable = new ArrayDeque<>(2);

  /** The queues that may have chunks in memory, highest key first; null until a spill needs it. */
  private @Nullable PriorityQueue<ChunkQueue> spillable;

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

  Inbox(Inboxes all, long number, boolean removesEmptyQueues, @Nullable Account account) {
    this.account = account;
    this.number = number;
    this.all = all;
    this.removesEmptyQueues = removesEmptyQueues;
  }

  /** Takes ownership of a chunk. */
  public synchronized void add(long key, int source, byte[] metadata, Block payload) {
    if (closed) {
      payload.release();
      return;
    }
    if (account != null) {
      account.adopt(payload);
    }
    ChunkQueue queue = queues.getOrAdd(key);
    queue.addLast(new ReceivedChunk(key, source, metadata, payload));
    queue.totalBytes += payload.size();
    residentBytes += payload.size();
    chunks++;
    list(queue);
  }

  /** Hands over a key's oldest chunk; null if there is none, or it {@link #isBlocked}. */
  public synchronized @Nullable ReceivedChunk poll(long key) {
    ChunkQueue queue = queues.get(key);
    return queue == null ? null : take(queue);
  }

  /** As {@link #poll}, but also null if that chunk is on disk. */
  public synchronized @Nullable ReceivedChunk pollInMemory(long key) {
    ChunkQueue queue = queues.get(key);
    return queue == null || !queue.isAllResident() ? null : take(queue);
  }

  /** Hands over the oldest chunk of some key, for a consumer that takes them as they come. */
  public synchronized @Nullable ReceivedChunk pollAny(long now) {
    for (ChunkQueue queue; (queue = takeable.peekFirst()) != null; ) {
      ReceivedChunk chunk = take(queue);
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
    ChunkQueue queue = queues.get(key);
    return queue != null && queue.isBlocked();
  }

  public synchronized boolean isEmpty(long key) {
    ChunkQueue queue = queues.get(key);
    return queue == null || queue.isEmpty();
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
  public synchronized void putBack(ReceivedChunk chunk) {
    if (closed) {
      all.discard(chunk);
      return;
    }
    ChunkQueue queue = queues.getOrAdd(chunk.key);
    queue.addFirst(chunk);
    residentBytes += chunk.isOnDisk() ? 0 : chunk.payload().size();
    chunks++;
    list(queue);
  }

  /** If all chunks are in memory, keeps them there and returns true. */
  public synchronized boolean pin() {
    pinned = queues.toList().stream().allMatch(ChunkQueue::isAllResident);
    return pinned;
  }

  /** Lets chunks that come later spill again. */
  public synchronized void unpin() {
    pinned = false;
  }

  public synchronized void sizes(Sizes visitor) {
    queues.forEach(queue -> visitor.of(queue.key, queue.totalBytes));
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
        for (ChunkQueue queue : queues.toList()) {
          queue.spilling = false;
          for (ReceivedChunk chunk; (chunk = queue.poll()) != null; ) {
            all.discard(chunk);
          }
        }
      }
      queues.clear();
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
      ChunkQueue queue;
      ReceivedChunk chunk;
      synchronized (this) {
        queue = nextToSpill();
        chunk = queue == null ? null : queue.pollResident();
        if (queue == null || chunk == null) {
          offered = false;
          all.withdraw(this);
          break;
        }
        residentBytes -= chunk.payload().size();
        spilling = queue.spilling = true;
      }
      freed += spill(queue, chunk, trigger);
    }
    return freed;
  }

  private long spill(ChunkQueue queue, ReceivedChunk chunk, Trigger trigger) throws IOException {
    Block payload = chunk.payload();
    long charge = payload.charge();
    ReceivedChunk outcome = chunk;
    try {
      long position = all.memory.store().write(chunk.source, chunk.metadata, payload, trigger);
      outcome = new ReceivedChunk(queue.key, position);
      payload.release();
      return charge;
    } finally {
      endSpill(queue, outcome);
      all.driver.wake();
    }
  }

  private @Nullable ChunkQueue nextToSpill() {
    if (closed || pinned) {
      return null;
    }
    PriorityQueue<ChunkQueue> byKey = spillable;
    if (byKey == null) {
      byKey = spillable = new PriorityQueue<>((a, b) -> Long.compare(b.key, a.key));
      for (ChunkQueue queue : queues.toList()) {
        queue.spillable = true;
        byKey.add(queue);
      }
    }
    while (!byKey.isEmpty() && !byKey.element().hasResident()) {
      byKey.remove().spillable = false;
    }
    return byKey.peek();
  }

  private synchronized void endSpill(ChunkQueue queue, ReceivedChunk outcome) {
    spilling = queue.spilling = false;
    if (closed) {
      all.discard(outcome);
      return;
    }
    if (outcome.isOnDisk()) {
      queue.addSpilled(outcome.diskPosition);
    } else {
      queue.addFirst(outcome);
      residentBytes += outcome.payload().size();
    }
    list(queue);
  }

  private @Nullable ReceivedChunk take(ChunkQueue queue) {
    ReceivedChunk chunk = queue.poll();
    if (chunk != null) {
      chunks--;
      residentBytes -= chunk.isOnDisk() ? 0 : chunk.payload().size();
      if (removesEmptyQueues && queue.isEmpty()) {
        queues.remove(queue);
        if (spillable != null && spillable.size() > 2 * queues.size()) {
          spillable = null; // it holds mostly removed queues, and the next spill builds it anew
        }
      }
    }
    return chunk;
  }

  private void list(ChunkQueue queue) {
    if (!queue.listed && !removesEmptyQueues) {
      queue.listed = true;
      takeable.addLast(queue);
    }
    if (queue.hasResident()) {
      if (spillable != null && !queue.spillable) {
        queue.spillable = true;
        spillable.add(queue);
      }
      if (!offered) {
        offered = true;
        all.offer(this);
      }
    }
  }
}
