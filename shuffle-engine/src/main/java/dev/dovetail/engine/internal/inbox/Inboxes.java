package dev.dovetail.engine.internal.inbox;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.SpillHeader;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.buffer.internal.Trigger;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.LoopDriver;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A rank's open inboxes, whose chunks it spills, reloads and at a reset releases. Any thread. */
public final class Inboxes {
  final Memory memory;
  final LoopDriver driver;

  private final LoopClock clock;
  private final EngineListener listener;
  private final Set<Inbox> open = new LinkedHashSet<>();

  /** Those that may have chunks in memory, so that a spill passes over none that has none. */
  private final TreeSet<Inbox> spillable =
      new TreeSet<>((a, b) -> Long.compare(a.number, b.number));

  private long opened;

  public Inboxes(Memory memory, LoopDriver driver, LoopClock clock, EngineListener listener) {
    this.clock = clock;
    this.listener = listener;
    this.memory = memory;
    this.driver = driver;
  }

  /** Opens an inbox; one with unbounded keys must remove each queue as it empties. */
  public synchronized Inbox open(boolean removesEmptyQueues, @Nullable Account account) {
    Inbox inbox = new Inbox(this, opened++, removesEmptyQueues, account);
    open.add(inbox);
    return inbox;
  }

  public void closeAll(Failure why) {
    list().forEach(inbox -> inbox.close(why));
  }

  /** Returns the payload bytes that wait in memory to be taken. */
  public long residentBytes() {
    return list().stream().mapToLong(Inbox::residentBytes).sum();
  }

  /** On the spill thread. The newest operation goes first, since it will be read last. */
  public long spill(long bytesWanted, Trigger trigger) throws IOException {
    long freed = 0;
    for (Inbox inbox = null; freed < bytesWanted && (inbox = spillableBefore(inbox)) != null; ) {
      freed += inbox.spill(bytesWanted - freed, trigger, clock.read());
    }

    return freed;
  }

  /** The same, for some inboxes alone, oldest first. */
  public long spill(List<Inbox> some, long bytesWanted, Trigger trigger) throws IOException {
    long freed = 0;
    for (int i = some.size() - 1; i >= 0 && freed < bytesWanted; i--) {
      freed += some.get(i).spill(bytesWanted - freed, trigger, clock.read());
    }
    return freed;
  }

  /**
   * Reads a chunk that is on disk into memory, on this thread. When this throws, the chunk is back
   * in its inbox.
   *
   * @param check what it throws ends a wait for memory
   */
  public ReceivedChunk load(Inbox from, ReceivedChunk chunk, long timeoutNanos, Runnable check)
      throws IOException, InterruptedException {
    boolean loaded = false;
    try {
      ReceivedChunk resident = read(chunk, from.account, timeoutNanos, check);
      loaded = true;
      discard(chunk);
      return resident;
    } finally {
      if (!loaded) {
        from.putBack(chunk);
      }
    }
  }

  /** Releases a chunk that was taken out of its inbox. */
  public void discard(ReceivedChunk chunk) {
    if (chunk.isOnDisk()) {
      memory.store().discard(chunk.diskPosition);
    } else {
      chunk.payload().release();
    }
  }

  synchronized void remove(Inbox inbox) {
    open.remove(inbox);
    spillable.remove(inbox);
  }

  /** Called under the inbox's lock, as is {@link #withdraw}. */
  synchronized void offer(Inbox inbox) {
    spillable.add(inbox);
  }

  synchronized void withdraw(Inbox inbox) {
    spillable.remove(inbox);
  }

  private synchronized @Nullable Inbox spillableBefore(@Nullable Inbox inbox) {
    if (inbox != null) {
      return spillable.lower(inbox);
    }
    return spillable.isEmpty() ? null : spillable.last();
  }

  private synchronized List<Inbox> list() {
    return new ArrayList<>(open);
  }

  private ReceivedChunk read(
      ReceivedChunk chunk, @Nullable Account account, long timeoutNanos, Runnable check)
      throws IOException, InterruptedException {
    SpillHeader header = memory.store().header(chunk.diskPosition);
    long charge = Budget.charge(header.payloadSize(), header.metadataLength());
    memory.charge(Tier.EXTRACT, charge, timeoutNanos, check);
    long began = clock.read();
    Block block = null;
    try {
      block =
          memory.take(
              header.payloadSize(), Budget.extra(header.payloadSize(), header.metadataLength()));
      if (account != null) {
        account.adopt(block);
      }
      byte[] metadata = new byte[header.metadataLength()];
      memory.store().read(chunk.diskPosition, header, metadata, block);
      return new ReceivedChunk(chunk.key, header.source(), metadata, block);
    } catch (IOException | RuntimeException | Error e) {
      if (block == null) {
        memory.credit(charge);
      } else {
        block.release();
      }
      throw e;
    } finally {
      listener.threadBlocked(BlockCause.DISK, clock.read() - began);
    }
  }
}
