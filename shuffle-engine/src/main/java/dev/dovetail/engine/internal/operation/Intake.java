package dev.dovetail.engine.internal.operation;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.engine.internal.inbox.Stored;
import dev.dovetail.engine.internal.transport.Budget;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes users' chunks in for one epoch, on their own threads: checks them, holds the thread back
 * while the receiver is behind, and charges the metadata.
 */
public final class Intake {
  private final Site site;
  private final Commands commands;
  private final Memory memory;
  private final Budget budget;
  private final int epoch;
  private final int maxChunkBytes;

  /** Takes the smallest of all ranks' largest chunks. */
  public Intake(Site site, Commands commands, int maxChunkBytes) {
    this.site = site;
    this.commands = commands;
    this.memory = site.rank.memory;
    this.budget = site.rank.budget;
    this.epoch = site.rank.epoch;
    this.maxChunkBytes = maxChunkBytes;
  }

  public int epoch() {
    return epoch;
  }

  public int maxChunkBytes() {
    return maxChunkBytes;
  }

  /** Waits for room as long as the receiver makes progress; otherwise fails the operation. */
  public void insert(Operation<?> operation, int owner, int partition, byte[] metadata, Buffer data)
      throws InterruptedException {
    check(operation, data);
    while (!hasRoom(owner)) {
      long backlog = site.backlog.of(owner);
      if (!awaitRoom(operation, owner, site.timeoutNanos) && site.backlog.of(owner) == backlog) {
        site.threads.tasks.execute(() -> failBlocked(operation, owner));
        site.threads.driver.await(operation, site.timeoutNanos);
      }
      operation.throwIfFailed();
    }
    int extra = chargeMetadata(metadata, data, operation.failureCheck);
    publish(claim(extra, Long.MAX_VALUE), operation, owner, partition, metadata, data, extra);
  }

  /** Returns false, and leaves the buffer with the caller, if there is no room in time. */
  public boolean tryInsert(
      Operation<?> operation, int owner, int partition, byte[] metadata, Buffer data, long nanos)
      throws InterruptedException {
    check(operation, data);
    int extra = Budget.extra(data.size(), metadata.length);
    long left = nanos;
    boolean room = hasRoom(owner);
    if (!room && nanos > 0) {
      long began = site.rank.clock.getAsLong();
      room = awaitRoom(operation, owner, nanos);
      left -= site.rank.clock.getAsLong() - began;
    }
    operation.throwIfFailed();
    boolean charged = room && (extra == 0 || memory.tryCharge(Tier.EXTRACT, extra));
    long sequence = charged ? claim(extra, left) : Commands.FULL;
    if (sequence == Commands.FULL) {
      site.threads.driver.handBack();
      return false;
    }
    publish(sequence, operation, owner, partition, metadata, data, extra);
    return true;
  }

  /** Allocates for a chunk of an operation, and stops waiting when that fails. */
  public Buffer allocate(Operation<?> operation, int size) throws InterruptedException {
    operation.throwIfFailed();
    return Buffers.adopt(memory.allocate(size, site.timeoutNanos, operation.failureCheck));
  }

  public Work<@Nullable Void> send(int peer, int tag, byte[] metadata, Buffer data)
      throws InterruptedException {
    check(data);
    Send send = new Send(site, commands.mailbox, epoch, peer, tag);
    int extra = chargeMetadata(metadata, data, () -> {});
    long sequence = claim(extra, Long.MAX_VALUE);
    commands.send(sequence, send, metadata, detach(sequence, data, extra));
    return send;
  }

  public <T> Work<T> receive(int peer, int tag, Function<Stored, T> toResult) {
    Receive<T> receive = new Receive<>(site, commands.mailbox, epoch, peer, tag, toResult);
    commands.receive(receive);
    return receive;
  }

  private boolean hasRoom(int owner) {
    return owner == site.rank.rank || site.backlog.hasRoom(owner);
  }

  private boolean awaitRoom(Operation<?> operation, int owner, long nanos)
      throws InterruptedException {
    return site.blocked.await(
        site.meters.insertBlocked::add, () -> hasRoom(owner) || operation.isDone(), nanos);
  }

  private void failBlocked(Operation<?> operation, int owner) {
    Exchange exchange = operation.exchange;
    if (exchange != null && !site.peers.isQuiet(owner)) {
      exchange.propose(Blame.blocked(exchange, operation, owner));
    }
  }

  /** Returns the bytes charged. */
  private int chargeMetadata(byte[] metadata, Buffer data, Runnable check)
      throws InterruptedException {
    int extra = Budget.extra(data.size(), metadata.length);
    if (extra > 0) {
      // The caller may hold all that users can, so the metadata goes on the next floor up.
      memory.charge(Tier.EXTRACT, extra, site.timeoutNanos, check);
    }
    return extra;
  }

  /** Claims a slot of the command ring, or else gives back the charge for the metadata. */
  private long claim(int extra, long timeoutNanos) throws InterruptedException {
    long sequence = Commands.FULL;
    try {
      sequence = commands.claim(timeoutNanos);
      return sequence;
    } finally {
      if (sequence == Commands.FULL) {
        memory.credit(extra);
      }
    }
  }

  private Block detach(long sequence, Buffer data, int extra) {
    Block block;
    try {
      block = Buffers.detach(data);
    } catch (RuntimeException e) {
      commands.skip(sequence);
      memory.credit(extra);
      throw e;
    }

    if (extra > 0) {
      memory.attach(block, extra);
    }
    return block;
  }

  private void publish(
      long sequence,
      Operation<?> operation,
      int owner,
      int partition,
      byte[] metadata,
      Buffer data,
      int extra) {
    Block block = detach(sequence, data, extra);
    if (!commands.insert(sequence, operation, owner, partition, metadata, block)) {
      block.release();
      throw finished(operation);
    }
  }

  private void check(Operation<?> operation, Buffer data) {
    operation.throwIfFailed();
    if (operation.finishing) {
      throw finished(operation);
    }
    check(data);
  }

  private void check(Buffer data) {
    if (!Buffers.belongsTo(data, memory)) {
      throw new IllegalArgumentException("the buffer is not from this engine's bufferResource()");
    }
    int size = data.size();
    if (size > maxChunkBytes) {
      throw new IllegalArgumentException(
          ("a chunk of %d bytes is above the largest that all ranks accept, %s: split it, or give"
                  + " each rank a largest chunk of %d bytes and a memory limit of at least %dKiB")
              .formatted(
                  size,
                  Sizes.format(maxChunkBytes),
                  size,
                  (budget.smallestLimitFor(size) + 1023) / 1024));
    }
  }

  private static IllegalStateException finished(Operation<?> operation) {
    return new IllegalStateException(operation.title() + " takes no chunks after finish()");
  }
}
