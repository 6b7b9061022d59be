package dev.dovetail.table.internal.transfer;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Ownership;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.internal.keys.HashOptions;
import dev.dovetail.table.internal.output.PartFiles;
import dev.dovetail.table.internal.row.RowBuilder;
import dev.dovetail.table.internal.row.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in the shuffle of a table. The engine sees one partition for each rank, and the
 * rows' own partitions travel inside the chunks. Arrivals are written between inserts, so they
 * seldom spill.
 */
public final class TableShuffle {
  private static final int LARGEST_CHUNK_BYTES = 256 << 10;
  private static final int ALL_CHUNKS_BYTES = 4 << 20;
  private static final int SMALLEST_CHUNK_BYTES = 16 << 10;
  private static final Duration WAIT = Duration.ofSeconds(1);

  /** What a rank read and what arrived at it, with the notes of {@link Table#validate}. */
  public record Result(long rowsIn, long rowsOut, List<String> notes) {}

  private final Shuffler shuffler;
  private final RowUnpacker unpacker;
  private final Consumer<Chunk> arrivals = this::unpack;

  private TableShuffle(Shuffler shuffler, RowUnpacker unpacker) {

    this.shuffler = shuffler;
    this.unpacker = unpacker;
  }

  /**
   * Runs this rank's part; all ranks must. If it throws, the caller aborts the engine.
   *
   * @param folder an existing folder for the part files, or null to count the rows and drop them
   * @param progress told how much of the rank's share is read, from 0 to 1
   */
  public static Result run(
      Engine engine,
      Table table,
      HashOptions options,
      @Nullable Path folder,
      DoubleConsumer progress)
      throws IOException, InterruptedException {
    int partitions = options.partitions();
    byte[] header = RowBuilder.header(table.columns());
    try (PartFiles files =
        folder == null
            ? null
            : new PartFiles(folder, header, partitions, engine.rank(), engine.ranks())) {
      var unpacker = new RowUnpacker(files);
      Shuffler shuffler =
          engine.context().shuffler("table", engine.ranks(), Ownership.roundRobin());
      var transfer = new TableShuffle(shuffler, unpacker);
      var packer =
          new RowPacker(
              partitions, options.seed(), engine.ranks(), chunkBytes(engine), transfer::send);
      var keys = new RowKeys(table, options, engine.rank(), engine.ranks());
      byte[] summary =
          table.read(
              engine.rank(),
              engine.ranks(),
              options.nameKeys() ? keys.counting(packer::add) : packer::add,
              progress);
      packer.finish();
      keys.reportTo(shuffler);
      transfer.receiveTheRest();
      // Closed only on success: closing an unfinished shuffle cancels it on every rank, and the
      // others would report that instead of this rank's cause.
      shuffler.close();
      if (files != null) {
        files.finish();
      }
      List<byte[]> summaries = engine.context().allGather("table-readings", summary).await();
      List<String> notes = engine.rank() == 0 ? table.validate(summaries) : List.of();
      return new Result(packer.rows(), unpacker.rows(), notes);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static int chunkBytes(Engine engine) {
    int share = Integer.highestOneBit(ALL_CHUNKS_BYTES / engine.ranks());
    int wanted = Math.min(LARGEST_CHUNK_BYTES, Math.max(SMALLEST_CHUNK_BYTES, share));
    return Math.min(wanted, engine.context().maxChunkBytes());
  }

  private void send(int owner, byte[] bytes, int length) throws InterruptedException {
    Buffer buffer = shuffler.allocate(length);
    buffer.byteBuffer().put(0, bytes, 0, length);
    shuffler.insert(owner, Chunk.of(buffer));
    shuffler.consume(arrivals, Duration.ZERO);
  }

  private void receiveTheRest() throws InterruptedException {
    shuffler.finish();
    while (shuffler.consume(arrivals, WAIT)) {
      // The engine fails the shuffle if it makes no progress, so this ends.
    }
  }

  private void unpack(Chunk chunk) {
    try {
      unpacker.unpack(chunk.source(), chunk.payload().byteBuffer());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
