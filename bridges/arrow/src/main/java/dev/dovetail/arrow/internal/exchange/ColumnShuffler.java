package dev.dovetail.arrow.internal.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Gather;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.PackedColumn;
import dev.dovetail.arrow.internal.column.Partitioner;
import dev.dovetail.arrow.internal.column.Region;
import dev.dovetail.arrow.internal.column.RowPlacement;
import dev.dovetail.arrow.internal.column.TypeText;
import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.KeyCount;
import dev.dovetail.engine.Ownership;
import dev.dovetail.engine.Shuffler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A shuffle whose chunks are packed batches. Any thread may call it.
 *
 * <p>A chunk's metadata is a checksum of the packing's version, the columns, the keys and the rule
 * that places rows, so that no rank reads another's bytes as the wrong type, or joins rows that
 * were placed differently.
 */
public final class ColumnShuffler implements AutoCloseable {
  /** What this rank has sent to a partition. */
  public record Sent(long rows, long bytes) {}

  private record Planned(int partition, Gather rows) {}

  private final String name;
  private final FieldShape shape;
  private final Routing routing;
  private final @Nullable KeySummary summary;
  private final BufferResource memory;
  private final byte[] schemaChecksum;
  private final Partitioner partitioner;
  private final Shuffler shuffler;
  private final Map<Integer, Sent> sent = new ConcurrentHashMap<>();

  /** Opens the shuffle. The keys of all rows that it takes are added to the summary, if any. */
  public ColumnShuffler(
      Context context,
      String name,
      FieldShape shape,
      Routing routing,
      @Nullable KeySummary summary) {
    this.name = name;
    this.shape = shape;
    this.routing = routing;
    this.summary = summary;
    memory = context.bufferResource();
    CRC32C checksum = new CRC32C();
    checksum.update(
        (PackedColumn.VERSION + TypeText.of(shape.field()) + routing.keys() + routing.rule())
            .getBytes(UTF_8));
    schemaChecksum = ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue()).array();
    partitioner =
        new Partitioner(
            shape,
            routing.keys(),
            routing.partitions(),
            context.maxChunkBytes(),
            memory.usage().limitBytes());
    Ownership ownership = routing.ownership();
    shuffler =
        ownership == null
            ? context.allGatherChunks(name)
            : context.shuffler(name, routing.partitions(), ownership);
  }

  public Shuffler shuffler() {
    return shuffler;
  }

  /** Returns the shuffle's own placement. */
  public RowPlacement placement() {
    if (routing.placement() == null) {
      throw new IllegalArgumentException(
          "shuffle \""
              + name
              + "\" is partitioned by the caller: give each batch's or row's partition");
    }
    return routing.placement();
  }

  /** Sends all rows of the batches, or else cancels the shuffle. */
  public void insert(List<Column> batches, RowPlacement placement) throws InterruptedException {
    try {
      partitioner.partition(
          batches, summary == null ? placement : summary.counting(placement), this::send);
    } catch (InterruptedException | RuntimeException | Error e) {
      shuffler.cancel("a batch could not be inserted: " + e);
      throw e;
    }
  }

  /** Sends all rows of a batch if there is room for them now, and otherwise none. */
  public boolean tryInsert(Column batch, RowPlacement placement) {
    List<Planned> plan = new ArrayList<>();
    try {
      partitioner.partition(
          List.of(batch), placement, (partition, rows) -> plan.add(new Planned(partition, rows)));
    } catch (InterruptedException e) {
      throw new AssertionError("planning does not wait", e);
    }
    long bytes =
        plan.stream().mapToLong(chunk -> BufferResource.footprint((int) chunk.rows.bytes())).sum();
    if (bytes > memory.usage().limitBytes() / 4) {
      throw new IllegalArgumentException(
          "the batch takes %d bytes, over a quarter of the memory limit: split it, or use insert, which waits for a chunk at a time"
              .formatted(bytes));
    }
    int[] partitions = plan.stream().mapToInt(Planned::partition).toArray();
    if (!Arrays.stream(partitions).allMatch(shuffler::hasRoom)
        || !trySend(plan, partitions, bytes)) {
      return false;
    }
    plan.forEach(chunk -> count(chunk.partition, chunk.rows));
    if (summary != null) {
      RowPlacement counting = summary.counting(placement);
      int[] unused = new int[KeyRun.MAX_ROWS];
      for (KeyRun run = new KeyRun(batch, routing.keys(), 0, batch.length()); run.next(); ) {
        counting.place(run, unused, 0);
      }
    }
    return true;
  }

  /** Lets the verdict name the heaviest keys; for before the shuffle is finished. */
  public void reportKeys() {
    KeySummary keys = Objects.requireNonNull(summary);
    shuffler.reportKeys(
        keys.rows(),
        keys.heaviest().stream()
            .map(key -> new KeyCount(key.name().text(), key.name().partition(), key.rows()))
            .toList());
  }

  /** Returns what this rank has sent, by partition. */
  public Map<Integer, Sent> sent() {
    return sent;
  }

  /** Returns a chunk's rows, which lie in its payload. */
  public Column unpack(Chunk chunk) {
    if (!Arrays.equals(chunk.metadata(), schemaChecksum)) {
      throw new IllegalStateException(
          "shuffle \"%s\": rank %d opened it with other columns, other keys, another partitioning or another release of the Arrow bridge"
              .formatted(name, chunk.source()));
    }
    return PackedColumn.read(shape, Region.of(chunk.payload().byteBuffer()));
  }

  @Override
  public void close() {
    shuffler.close();
  }

  private void send(int partition, Gather rows) throws InterruptedException {
    shuffler.insert(partition, pack(rows, shuffler.allocate((int) rows.bytes())));
    count(partition, rows);
  }

  private boolean trySend(List<Planned> plan, int[] partitions, long bytes) {
    List<Chunk> chunks = new ArrayList<>();
    try (Reservation room = memory.tryReserve(bytes)) {
      if (room.shortfall() > 0) {
        return false;
      }
      plan.forEach(chunk -> chunks.add(pack(chunk.rows, room.allocate((int) chunk.rows.bytes()))));
      return shuffler.tryInsertAll(partitions, chunks);
    } finally {
      chunks.forEach(Chunk::close);
    }
  }

  private Chunk pack(Gather rows, Buffer payload) {
    try {
      rows.writeTo(Region.of(payload.byteBuffer()));
    } catch (RuntimeException | Error e) {
      payload.close();
      throw e;
    }
    return Chunk.of(schemaChecksum, payload);
  }

  private void count(int partition, Gather rows) {
    sent.merge(
        partition,
        new Sent(rows.rows(), rows.bytes()),
        (a, b) -> new Sent(a.rows + b.rows, a.bytes + b.bytes));
  }
}
