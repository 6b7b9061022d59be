package dev.dovetail.engine;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends each chunk of an all-gather to every rank. A peer gets a copy of its own, which is charged,
 * queued and spilled as a shuffle's chunk is, so a slow peer holds no other's memory.
 */
final class Replication {
  private final JobRanks ranks;
  private final Intake intake;
  private final Operation<?> operation;
  private final BufferResource memory;

  Replication(JobRanks ranks, Intake intake, Operation<?> operation, BufferResource memory) {
    this.ranks = ranks;
    this.intake = intake;
    this.operation = operation;
    this.memory = memory;
  }

  void insert(Chunk chunk) throws InterruptedException {
    Buffer original = chunk.payload();
    if (ranks.count() > 1
        && 2 * BufferResource.footprint(original.size()) + chunk.metadata.length
            > memory.usage().limitBytes()) {
      throw new IllegalArgumentException(
          "a chunk of %d bytes and its copy for a peer can never fit in the memory limit of %d: split it"
              .formatted(original.size(), memory.usage().limitBytes()));
    }
    int step = 1;
    try {
      for (; step < ranks.count(); step++) {
        try (Buffer copy = intake.allocate(operation, original.size())) {
          intake.insert(operation, peer(step), 0, chunk.metadata, fill(copy, original));
        }
      }
      intake.insert(operation, ranks.self(), ranks.self(), chunk.metadata, original);
    } catch (InterruptedException | RuntimeException e) {
      if (step > 1) {
        operation.cancel("a chunk reached only some ranks: " + e);
      }
      throw e;
    }
  }

  /** Waits up to so long in all for every peer to have room. */
  boolean hasRoom(long nanos) throws InterruptedException {
    for (int step = 1; step < ranks.count(); step++) {
      if (!intake.hasRoom(operation, peer(step), nanos / (ranks.count() - 1))) {
        return false;
      }
    }
    return true;
  }

  /** Sends all chunks, or none if there is no memory for their copies now. */
  boolean tryInsertAll(List<Chunk> chunks) {
    long bytes =
        (ranks.count() - 1)
            * chunks.stream()
                .mapToLong(chunk -> BufferResource.footprint(chunk.payload().size()))
                .sum();
    if (bytes > memory.usage().limitBytes() / 4) {
      throw new IllegalArgumentException(
          "the copies for all ranks take %d bytes, over a quarter of the memory limit: use insert, which waits for one at a time"
              .formatted(bytes));
    }
    List<Buffer> copies = new ArrayList<>();
    try (Reservation room = memory.tryReserve(bytes)) {
      if (room.shortfall() > 0) {
        return false;
      }
      List<Intake.Insert> inserts = new ArrayList<>();
      for (Chunk chunk : chunks) {
        for (int step = 1; step < ranks.count(); step++) {
          Buffer copy = room.allocate(chunk.payload().size());
          copies.add(copy);
          inserts.add(
              new Intake.Insert(peer(step), 0, chunk.metadata, fill(copy, chunk.payload())));
        }
        inserts.add(new Intake.Insert(ranks.self(), ranks.self(), chunk.metadata, chunk.payload()));
      }
      return intake.tryInsertAll(operation, inserts);
    } finally {
      copies.forEach(Buffer::close);
    }
  }

  /** Each rank begins with another peer. */
  private int peer(int step) {
    return (ranks.self() + step) % ranks.count();
  }

  private static Buffer fill(Buffer copy, Buffer original) {
    copy.byteBuffer().put(original.byteBuffer());
    return copy;
  }
}
