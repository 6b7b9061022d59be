package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Tier;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.InsertedKey;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Waits;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes users' work in, on their own threads: checks each chunk, holds the thread back while the
 * receiver is behind, and charges the metadata.
 */
public final class Intake {

  /** One chunk of several that are inserted together. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Insert(int owner, int partition, byte[] metadata, Buffer data) {}

  private final AtomicLong serials = new AtomicLong();
  private final int rank;
  private final Commands commands;
  private final Memory memory;
  private final Backlog backlog;
  private final Lifecycle lifecycle;
  private final ExchangeFailures failures;
  private final Waits waits;
  private final LoopClock clock;

  public Intake(
      int rank,
      Commands commands,
      Memory memory,
      Backlog backlog,
      Lifecycle lifecycle,
      ExchangeFailures failures,
      Waits waits,
      LoopClock clock) {
    this.rank = rank;
    this.commands = commands;
    this.memory = memory;
    this.backlog = backlog;
    this.lifecycle = lifecycle;
    this.failures = failures;
    this.waits = waits;
    this.clock = clock;
  }

  /** Returns an operation that the caller may set up, and must then {@link #open}. */
  public <T extends @Nullable Object> Operation<T> create(
      ReadyEpoch epoch, Caller caller, String name, OperationShape shape) {
    return new Operation<>(
        serials.getAndIncrement(), name, shape, epoch, clock.read(), waits, failures, caller);
  }

  public void open(Operation<?> operation) {
    operation.listener.operationOpening(operation.serial, operation.name, operation.beganAt);
    if (operation.finishing) {
      operation.listener.operationFinishing(operation.serial, operation.finishedAt);
    }
    if (operation.query != null) {
      operation.query.running.incrementAndGet();
    }
    commands.open(operation);
  }

  /** Declares that this rank has inserted everything. Calling it again changes nothing. */
  public void finish(Operation<?> operation) {
    if (operation.beginFinish(clock)) {
      operation.listener.operationFinishing(operation.serial, operation.finishedAt);
      commands.finish(operation);
    }
  }

  /** Cancels an operation unless it has ended, and releases all its chunks. */
  public void close(Operation<?> operation) {
    operation.abandon();
    if (operation.failure() != null) {
      commands.awaitDrained(); // an insert that raced the failure is still in the ring
    }
  }

  /** Waits for room as long as the receiver makes progress; otherwise fails the operation. */
  public void insert(Operation<?> operation, int owner, int partition, byte[] metadata, Buffer data)
      throws InterruptedException {
    check(operation, data);
    while (!hasRoom(owner)) {
      operation.listener.insertRefused(operation.serial, owner);
      long queued = backlog.of(owner);
      if (!awaitRoom(operation, owner, timeoutNanos()) && backlog.of(owner) == queued) {
        operation.reportInsertTimeout(owner);
        waits.await(operation, timeoutNanos());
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
    long began = nanos > 0 ? clock.read() : 0;
    if (!hasRoom(operation, owner, nanos)) {
      return false;
    }
    long left = nanos > 0 ? nanos - (clock.read() - began) : 0;
    boolean charged = extra == 0 || memory.tryCharge(Tier.EXTRACT, extra);
    long sequence = charged ? claim(extra, left) : Commands.FULL;
    if (sequence == Commands.FULL) {
      commands.handBack();
      return false;
    }
    publish(sequence, operation, owner, partition, metadata, data, extra);
    return true;
  }

  /** Returns whether a rank has room for a chunk, after waiting up to so long for it. */
  public boolean hasRoom(Operation<?> operation, int owner, long nanos)
      throws InterruptedException {
    boolean room = hasRoom(owner);
    if (!room) {
      operation.listener.insertRefused(operation.serial, owner);
      room = nanos > 0 && awaitRoom(operation, owner, nanos);
    }
    operation.throwIfFailed();
    if (!room) {
      commands.handBack();
    }
    return room;
  }

  /** Inserts all chunks, however long the queues are; or none, if their metadata does not fit. */
  public boolean tryInsertAll(Operation<?> operation, List<Insert> chunks) {
    long unused = 0;
    for (Insert chunk : chunks) {
      check(operation, chunk.data);
      unused += Budget.extra(chunk.data.size(), chunk.metadata.length);
    }
    if (unused > 0 && !memory.tryCharge(Tier.EXTRACT, unused)) {
      commands.handBack();
      return false;
    }
    try {
      for (Insert chunk : chunks) {
        int extra = Budget.extra(chunk.data.size(), chunk.metadata.length);
        unused -= extra;
        publish(
            commands.claim(),
            operation,
            chunk.owner,
            chunk.partition,
            chunk.metadata,
            chunk.data,
            extra);
      }
    } catch (RuntimeException e) {
      memory.credit(unused);
      operation.cancel("only some of several chunks were inserted: " + e);
      throw e;
    }
    return true;
  }

  /** Passes them on in order with the operation's chunks. */
  public void reportKeys(Operation<?> operation, long rows, List<InsertedKey> keys) {
    if (operation.finishing) {
      throw new IllegalStateException(operation.title() + " takes no keys after finish()");
    }
    commands.execute(
        () -> {
          Exchange exchange = operation.exchange;
          if (exchange != null && exchange.isRunning()) {
            exchange.events.keysReported(rows, keys);
          }
        });
  }

  /** Allocates for a chunk of an operation, and stops waiting when that fails. */
  public Buffer allocate(Operation<?> operation, int size) throws InterruptedException {
    operation.throwIfFailed();
    return Buffers.adopt(
        memory.allocate(size, operation.account, timeoutNanos(), operation.failureCheck));
  }

  /** Starts a send, and takes ownership of its payload unless it throws. */
  public void send(ReadyEpoch epoch, MessageSender.Send send, byte[] metadata, Buffer data)
      throws InterruptedException {
    check(epoch, data);
    int extra = chargeMetadata(metadata, data, () -> {});
    long sequence = claim(extra, Long.MAX_VALUE);
    commands.send(sequence, send, metadata, detach(sequence, data, extra));
  }

  public void receive(MessageReceiver.Receive<?> receive) {
    commands.receive(receive);
  }

  private long timeoutNanos() {
    return lifecycle.settings().timeoutNanos();
  }

  private boolean hasRoom(int owner) {
    return owner == rank || backlog.hasRoom(owner);
  }

  private boolean awaitRoom(Operation<?> operation, int owner, long nanos)
      throws InterruptedException {
    return waits.await(
        BlockCause.BACKPRESSURE,
        operation.listener,
        () -> hasRoom(owner) || operation.isDone(),
        nanos);
  }

  /** Returns the bytes charged. */
  private int chargeMetadata(byte[] metadata, Buffer data, Runnable check)
      throws InterruptedException {
    int extra = Budget.extra(data.size(), metadata.length);
    if (extra > 0) {
      // The caller may hold all that users can, so the metadata goes on the next floor up.
      memory.charge(Tier.EXTRACT, extra, timeoutNanos(), check);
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
    // Read after the slot is claimed, so every accepted insert stands before the finish in the
    // ring.
    if (operation.finishing) {
      commands.skip(sequence);
      block.release();
      throw finished(operation);
    }
    if (owner != rank) {
      backlog.add(owner, block.size(), metadata.length);
    }
    commands.insert(sequence, operation, owner, partition, metadata, block);
  }

  private void check(Operation<?> operation, Buffer data) {
    operation.throwIfFailed();
    if (operation.finishing) {
      throw finished(operation);
    }
    check(operation.epoch, data);
  }

  private void check(ReadyEpoch epoch, Buffer data) {
    if (!Buffers.belongsTo(data, memory)) {
      throw new IllegalArgumentException("the buffer is not from this engine's bufferResource()");
    }
    int size = data.size();
    if (size > epoch.maxChunkBytes()) {
      throw new IllegalArgumentException(
          ("a chunk of %d bytes is above the largest that all ranks accept, %s: split it, or give"
                  + " each rank a largest chunk of %d bytes and a memory limit of at least %dKiB")
              .formatted(
                  size,
                  Sizes.format(epoch.maxChunkBytes()),
                  size,
                  (epoch.budget().smallestLimitFor(size) + 1023) / 1024));
    }
  }

  private static IllegalStateException finished(Operation<?> operation) {
    return new IllegalStateException(operation.title() + " takes no chunks after finish()");
  }
}
