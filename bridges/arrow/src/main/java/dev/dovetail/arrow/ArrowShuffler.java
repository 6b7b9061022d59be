package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.FieldShapes;
import dev.dovetail.arrow.internal.column.JvmFlag;
import dev.dovetail.arrow.internal.exchange.ColumnShuffler;
import dev.dovetail.arrow.internal.exchange.KeyPositions;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Work;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One shuffle of record batches, in which rows with equal keys meet in one partition.
 *
 * <p>Every rank opens it with the same name, columns, keys and partition count, inserts its
 * batches, calls {@link #finish} and extracts its partitions. The hash depends only on the keys'
 * values, and stays the same across releases.
 *
 * <p>Any thread may call any method, and several may insert or extract at once. Inserted batches
 * stay the caller's; extracted ones are lent (see {@link ArrowBatch}).
 */
public final class ArrowShuffler implements AutoCloseable {
  private final ColumnShuffler columns;
  private final FieldShape shape;
  private final VectorLending lending;

  private ArrowShuffler(ColumnShuffler columns, FieldShape shape, VectorLending lending) {
    this.columns = columns;
    this.shape = shape;
    this.lending = lending;
  }

  /**
   * Begins to describe a shuffle.
   *
   * @param schema as {@link VectorSchemaRoot#getSchema} gives it
   * @param allocator extracted vectors belong to it; it supplies only their validity bitmaps
   * @throws IllegalStateException if the JVM lacks the flag that Arrow needs
   */
  public static Builder builder(Engine engine, Schema schema, BufferAllocator allocator) {
    JvmFlag.require();
    return new Builder(engine, schema, allocator);
  }

  /** Inserts a batch that has no dictionary-encoded field. */
  public void insert(VectorSchemaRoot batch) throws InterruptedException {
    insert(batch, new MapDictionaryProvider());
  }

  /**
   * Copies a batch's rows into the shuffle, waiting while the engine pushes back. Each batch may
   * bring other dictionaries. The caller may reuse both once this returns.
   *
   * <p>A batch that does not match the schema, or is not valid Arrow, is refused whole and the
   * shuffle goes on. Any later failure, such as a row that is larger than the largest chunk or an
   * interrupt, cancels the shuffle on every rank, since some of the rows may have left.
   *
   * @throws IllegalArgumentException if the batch or one of its rows is refused
   */
  public void insert(VectorSchemaRoot batch, DictionaryProvider dictionaries)
      throws InterruptedException {
    columns.insert(List.of(VectorColumns.of(shape, batch, dictionaries)));
  }

  /** Says that this rank has inserted everything. The work is done when its rows have all come. */
  public Work<@Nullable Void> finish() {
    return columns.shuffler().finish();
  }

  /** Returns the partitions that this rank owns. */
  public List<Integer> localPartitions() {
    return columns.shuffler().localPartitions();
  }

  /** Hands over a local partition's batches one by one, after {@link #finish} is done. */
  public void extract(int partition, Consumer<ArrowBatch> consumer) throws InterruptedException {
    columns.shuffler().extract(partition, chunk -> lend(chunk, consumer));
  }

  /**
   * Hands over the batches that have arrived so far, of any local partition. If there are none, it
   * first waits for one.
   *
   * @return false once the shuffle has succeeded and every batch is taken; else call it again
   */
  public boolean consume(Consumer<ArrowBatch> consumer, Duration wait) throws InterruptedException {
    return columns.shuffler().consume(chunk -> lend(chunk, consumer), wait);
  }

  /** Fails the shuffle on every rank. */
  public void cancel(String reason) {
    columns.shuffler().cancel(reason);
  }

  /** Frees the rows that were not extracted. An unfinished shuffle is cancelled. */
  @Override
  public void close() {
    columns.close();
  }

  private void lend(Chunk chunk, Consumer<ArrowBatch> consumer) {
    lending.lend(columns.unpack(chunk), chunk, consumer);
  }

  /** The description of a shuffle. Not for several threads at once. */
  public static final class Builder {
    private final Engine engine;
    private final Schema schema;
    private final BufferAllocator allocator;
    private List<String> keys = List.of();
    private int partitions;
    private @Nullable Context context;
    private DictionaryProvider dictionaries = new MapDictionaryProvider();

    private Builder(Engine engine, Schema schema, BufferAllocator allocator) {
      this.engine = engine;
      this.schema = schema;
      this.allocator = allocator;
      this.partitions = engine.ranks();
    }

    /** Opens it in a query's context. The default is the engine's own. */
    public Builder context(Context value) {
      context = value;
      return this;
    }

    /** Names the key columns; required. Their order matters to the hash. */
    public Builder keys(String... columns) {
      keys = List.of(columns);
      return this;
    }

    /** Sets the number of partitions, which go to the ranks in turn. The default is one a rank. */
    public Builder partitions(int count) {
      partitions = count;
      return this;
    }

    /**
     * Tells the types of the dictionaries' values, which a schema leaves out. Required if a field
     * is dictionary-encoded. The dictionaries may be empty.
     */
    public Builder dictionaries(DictionaryProvider types) {
      dictionaries = types;
      return this;
    }

    /**
     * Opens the shuffle under a name.
     *
     * @throws IllegalArgumentException if a key is unknown, or a column's type cannot be shuffled
     */
    public ArrowShuffler open(String name) {
      Schema whole = VectorColumns.withValueTypes(schema, dictionaries);
      FieldShape inserted = FieldShapes.of(whole);
      FieldShape extracted = FieldShapes.of(FieldShapes.withOwnDictionaries(whole));
      var lending = new VectorLending(extracted, schema.getCustomMetadata(), allocator);
      var columns =
          new ColumnShuffler(
              context == null ? engine.context() : context,
              name,
              extracted,
              KeyPositions.exact(schema, keys),
              partitions);
      return new ArrowShuffler(columns, inserted, lending);
    }
  }
}
