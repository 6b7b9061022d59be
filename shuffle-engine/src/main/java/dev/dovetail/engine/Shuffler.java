package dev.dovetail.engine;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.event.InsertedKey;
import dev.dovetail.engine.internal.exchange.Extraction;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.Operation;
import dev.dovetail.engine.internal.inbox.ReceivedChunk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a shuffle: insert chunks, finish, and take out what this rank owns. Every rank
 * opens and finishes it, also one that inserts or owns nothing.
 *
 * <p>Any thread may call it, several at once. Chunks from one sender to one partition keep their
 * order. An insert that races {@link #finish} either is delivered or throws. Once the shuffle has
 * failed, methods throw {@link DovetailException}.
 *
 * <p>An inserted chunk is the engine's, also if the call throws; one that {@code tryInsert} refuses
 * stays the caller's. A chunk handed to a callback is closed after it, unless it is {@linkplain
 * Chunk#keep kept}.
 */
public final class Shuffler implements AutoCloseable {
  private final Operation<@Nullable Void> operation;
  private final Intake intake;
  private final Extraction extraction;
  private final Work<@Nullable Void> work;
  private final Ownership ownership;
  private final int partitions;
  private final int rank;
  private final int ranks;
  private volatile @Nullable List<Integer> localPartitions;

  /** Null unless it is an all-gather. */
  private final @Nullable Replication replication;

  Shuffler(
      JobRanks job,
      Intake intake,
      Extraction extraction,
      Operation<@Nullable Void> operation,
      Ownership owners,
      int partitions,
      @Nullable Replication replication) {
    this.replication = replication;
    this.operation = operation;
    this.intake = intake;
    this.extraction = extraction;
    this.work = new PendingWork<>(operation);
    this.ownership = owners;
    this.partitions = partitions;
    this.rank = job.self();
    this.ranks = job.count();
  }

  /** Returns how many partitions there are on all ranks together. */
  public int partitions() {
    return partitions;
  }

  /** Returns the rank that receives a partition. */
  public int owner(int partition) {
    if (partition < 0 || partition >= partitions) {
      throw new IllegalArgumentException(
          operation.title() + " has partitions 0 to " + (partitions - 1) + ", not " + partition);
    }
    return ownership.owner(partition, partitions, ranks);
  }

  /** Returns the partitions that this rank receives, in ascending order. */
  public List<Integer> localPartitions() {
    List<Integer> local = localPartitions;
    if (local == null) {
      List<Integer> found = new ArrayList<>();
      for (int partition = 0; partition < partitions; partition++) {
        if (ownership.owner(partition, partitions, ranks) == rank) {
          found.add(partition);
        }
      }
      local = Collections.unmodifiableList(found);
      localPartitions = local;
    }
    return local;
  }

  /**
   * Allocates a payload as {@link BufferResource#allocate(int)} does, but stops waiting for memory
   * when this shuffle fails or is cancelled. The caller owns the buffer.
   */
  public Buffer allocate(int size) throws InterruptedException {
    return intake.allocate(operation, size);
  }

  /**
   * Sends a chunk to a partition, and waits while that partition's owner is behind. If the owner
   * takes nothing for {@link Options#timeout()}, the shuffle fails. The engine owns the chunk from
   * now on, also when this throws.
   */
  public void insert(int partition, Chunk chunk) throws InterruptedException {
    try (chunk) {
      int owner = destination(partition);
      if (replication == null) {
        intake.insert(operation, owner, partition, chunk.metadata, chunk.payload());
      } else {
        replication.insert(chunk);
      }
    }
  }

  /**
   * Sends a chunk if there is room now. The engine owns the chunk only if this returns true.
   *
   * @return false if the partition's owner or this rank's progress loop is behind
   */
  public boolean tryInsert(int partition, Chunk chunk) {
    try {
      return tryInsert(partition, chunk, Duration.ZERO);
    } catch (InterruptedException e) {
      throw new IllegalStateException("a call that does not wait was interrupted", e);
    }
  }

  /**
   * Sends a chunk if there is room in time. The engine owns the chunk only if this returns true.
   *
   * @return false if the partition's owner or this rank's progress loop is still behind
   */
  public boolean tryInsert(int partition, Chunk chunk, Duration timeout)
      throws InterruptedException {
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    int owner = destination(partition);
    return replication == null
        ? intake.tryInsert(operation, owner, partition, chunk.metadata, chunk.payload(), nanos)
        : replication.hasRoom(nanos) && replication.tryInsertAll(List.of(chunk));
  }

  /**
   * Returns whether a partition's owner is keeping up, so that making a chunk for it is worthwhile.
   */
  public boolean hasRoom(int partition) {
    int owner = destination(partition);
    try {
      return replication == null ? intake.hasRoom(operation, owner, 0) : replication.hasRoom(0);
    } catch (InterruptedException e) {
      throw new IllegalStateException("a call that does not wait was interrupted", e);
    }
  }

  /**
   * Sends all chunks if every one of their partitions {@linkplain #hasRoom has room} for one now,
   * and otherwise none. The engine owns the chunks only if this returns true.
   *
   * @param partitions of each chunk
   */
  public boolean tryInsertAll(int[] partitions, List<Chunk> chunks) {
    if (partitions.length != chunks.size()) {
      throw new IllegalArgumentException(
          chunks.size() + " chunks need as many partitions, not " + partitions.length);
    }
    if (!Arrays.stream(partitions).allMatch(this::hasRoom)) {
      return false;
    }
    return replication != null
        ? replication.tryInsertAll(chunks)
        : intake.tryInsertAll(
            operation,
            IntStream.range(0, partitions.length)
                .mapToObj(
                    i ->
                        new Intake.Insert(
                            owner(partitions[i]),
                            partitions[i],
                            chunks.get(i).metadata,
                            chunks.get(i).payload()))
                .toList());
  }

  /**
   * Lets the verdict name a hot key. Call it before {@link #finish}, on every rank. The 32 heaviest
   * keys go into the profile, and so into reports, saved files and the monitor; never into metrics.
   *
   * @param rows all that this rank has inserted
   */
  public void reportKeys(long rows, List<KeyCount> heaviest) {
    if (heaviest.stream().anyMatch(key -> key.rows() > rows) || rows < 0) {
      throw new IllegalArgumentException("no key can have more than all " + rows + " rows");
    }
    intake.reportKeys(
        operation,
        rows,
        heaviest.stream()
            .map(key -> new InsertedKey(key.key(), owner(key.partition()), key.rows()))
            .toList());
  }

  /**
   * Declares that this rank has inserted everything. Calling it again returns the same work.
   *
   * @return work that succeeds when this rank has all its chunks and has sent all the others
   */
  public Work<@Nullable Void> finish() {
    intake.finish(operation);
    return work;
  }

  /**
   * Takes out every chunk of a local partition, after {@link #finish} has succeeded. Chunks that
   * were spilled come back one at a time, so a partition may be larger than the memory limit. Each
   * is closed when the callback returns or throws, unless the callback calls {@link Chunk#keep}.
   */
  public void extract(int partition, Consumer<Chunk> callback) throws InterruptedException {
    int owner = owner(partition);
    if (owner != rank) {
      throw new IllegalArgumentException(
          "partition %d of %s belongs to rank %d, not to rank %d"
              .formatted(partition, operation.title(), owner, rank));
    }
    Objects.requireNonNull(callback, "callback");
    if (replication == null) {
      extraction.drain(operation, partition, received -> lend(received, callback));
      return;
    }
    for (int source = 0; source < ranks; source++) {
      extraction.drain(operation, source, received -> lend(received, callback));
    }
  }

  /**
   * Takes out the chunks that have arrived so far, of any local partition; if there are none, it
   * first waits for one up to the timeout. Chunks are lent as by {@link #extract}. A slow callback
   * slows the senders down. If the shuffle fails later, what was consumed is an incomplete result.
   *
   * @return false once the shuffle has succeeded and every chunk is taken; else call it again
   */
  public boolean consume(Consumer<Chunk> callback, Duration timeout) throws InterruptedException {
    Objects.requireNonNull(callback, "callback");
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    return extraction.consume(operation, received -> lend(received, callback), nanos);
  }

  /** Fails the shuffle on every rank with this reason, unless it has ended. Returns at once. */
  public void cancel(String reason) {
    operation.cancel(reason);
  }

  /** Releases the chunks that were not taken out. A shuffle that has not ended is cancelled. */
  @Override
  public void close() {
    intake.close(operation);
  }

  private int destination(int partition) {
    int owner = owner(partition);
    if (owner != rank && !operation.sendsTo(owner)) {
      throw new IllegalArgumentException(
          "rank " + owner + " is not a destination of " + operation.title());
    }
    return owner;
  }

  private void lend(ReceivedChunk received, Consumer<Chunk> callback) {
    Chunk chunk = Chunk.received(received, replication == null ? (int) received.key : 0);
    try {
      callback.accept(chunk);
    } finally {
      chunk.endLoan();
    }
  }
}
