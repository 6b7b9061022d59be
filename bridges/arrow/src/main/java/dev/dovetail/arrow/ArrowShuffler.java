package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.FieldShapes;
import dev.dovetail.arrow.internal.column.JvmFlag;
import dev.dovetail.arrow.internal.column.RowPlacement;
import dev.dovetail.arrow.internal.exchange.ColumnShuffler;
import dev.dovetail.arrow.internal.exchange.Routing;
import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Ownership;
import dev.dovetail.engine.Work;
import java.time.Duration;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One shuffle of record batches. Unless it has another {@link Partitioning}, rows with equal keys
 * meet in one partition.
 *
 * <p>Every rank opens it with the same name, columns, keys and partition count, inserts its
 * batches, calls {@link #finish} and extracts its partitions. The hash depends only on the keys'
 * values, and stays the same across releases.
 *
 * <p>Any thread may call any method, and several may insert or extract at once. Inserted batches
 * stay the caller's; extracted ones are lent (see {@link ArrowBatch}).
 */
public final class ArrowShuffler implements AutoCloseable {
  private static final int MAX_NAME_STEM = 240;

  private final ColumnShuffler columns;
  private final FieldShape shape;
  private final VectorLending lending;

  private final Context context;
  private final String name;
  private final List<String> keys;
  private final @Nullable KeySummary summary;
  private final AtomicBoolean keysToName;
  private final boolean byCaller;
  private volatile boolean finished;

  private ArrowShuffler(Builder builder, String name) {
    Schema whole = VectorColumns.withValueTypes(builder.schema, builder.dictionaries);
    FieldShape extracted = FieldShapes.of(FieldShapes.withOwnDictionaries(whole));
    Partitioning partitioning = builder.checkedPartitioning();
    this.name = name;
    keys = partitioning.keys();
    context = builder.chosenContext();
    shape = FieldShapes.of(whole);
    lending = new VectorLending(extracted, builder.schema.getCustomMetadata(), builder.allocator);
    summary = builder.sketch || builder.nameKeys ? new KeySummary(context.rank(), true) : null;
    keysToName = new AtomicBoolean(builder.nameKeys && partitioning.isFunctionOfKeys());
    Routing routing = partitioning.route(builder.schema, shape, context.rank(), builder.ownership);
    byCaller = routing.placement() == null;
    columns = new ColumnShuffler(context, name, extracted, routing, summary);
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
    columns.insert(List.of(VectorColumns.of(shape, batch, dictionaries)), columns.placement());
  }

  /**
   * Inserts a whole batch into one partition of a shuffle that is {@linkplain Partitioning#byCaller
   * partitioned by the caller}.
   */
  public void insert(VectorSchemaRoot batch, DictionaryProvider dictionaries, int partition)
      throws InterruptedException {
    columns.insert(List.of(VectorColumns.of(shape, batch, dictionaries)), given(partition));
  }

  /** The same with a partition for each row. The array may be longer than the batch. */
  public void insert(VectorSchemaRoot batch, DictionaryProvider dictionaries, int[] partitions)
      throws InterruptedException {
    columns.insert(
        List.of(VectorColumns.of(shape, batch, dictionaries)),
        given(partitions, batch.getRowCount()));
  }

  /** Tries to insert a batch that has no dictionary-encoded field. */
  public boolean tryInsert(VectorSchemaRoot batch) {
    return tryInsert(batch, new MapDictionaryProvider());
  }

  /**
   * Copies all of a batch's rows into the shuffle if there is room for them now, and otherwise
   * none.
   *
   * @return false if a receiver is behind or memory is short; call it again later
   * @throws IllegalArgumentException if the batch or a row is refused, or the batch needs over a
   *     quarter of the memory limit; the shuffle goes on
   */
  public boolean tryInsert(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    return columns.tryInsert(VectorColumns.of(shape, batch, dictionaries), columns.placement());
  }

  /** Tries to insert a whole batch into the partition that the caller gives. */
  public boolean tryInsert(VectorSchemaRoot batch, DictionaryProvider dictionaries, int partition) {
    return columns.tryInsert(VectorColumns.of(shape, batch, dictionaries), given(partition));
  }

  /** Tries to insert a batch with the partition that the caller gives for each row. */
  public boolean tryInsert(
      VectorSchemaRoot batch, DictionaryProvider dictionaries, int[] partitions) {
    return columns.tryInsert(
        VectorColumns.of(shape, batch, dictionaries), given(partitions, batch.getRowCount()));
  }

  /** Says that this rank has inserted everything. The work is done when its rows have all come. */
  public Work<@Nullable Void> finish() {
    if (keysToName.getAndSet(false)) {
      columns.reportKeys();
    }
    finished = true;
    return columns.shuffler().finish();
  }

  /**
   * Gives every rank the rows and bytes of all partitions, in collectives named after the shuffle.
   * Every rank must call it after {@link #finish}, whose work need not be done yet.
   */
  public ShuffleStatistics gatherStatistics() throws InterruptedException {
    if (!finished) {
      throw new IllegalStateException("shuffle \"" + name + "\" has no statistics before finish()");
    }
    return ShuffleStatistics.gather(
        context,
        name.substring(0, Math.min(name.length(), MAX_NAME_STEM)) + " statistics",
        columns,
        summary,
        keys);
  }

  /** Returns the rank that receives a partition. */
  public int owner(int partition) {
    return columns.shuffler().owner(partition);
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

  private RowPlacement given(int partition) {
    checkGiven(partition);
    return (run, targets, offset) -> Arrays.fill(targets, offset, offset + run.rows(), partition);
  }

  private RowPlacement given(int[] partitions, int rows) {
    if (partitions.length < rows) {
      throw new IllegalArgumentException(
          "the batch has "
              + rows
              + " rows, but only "
              + partitions.length
              + " partitions are given");
    }
    IntSummaryStatistics range = Arrays.stream(partitions, 0, rows).summaryStatistics();
    checkGiven(Math.min(0, range.getMin()));
    checkGiven(Math.max(0, range.getMax()));
    return (run, targets, offset) ->
        System.arraycopy(partitions, run.from(), targets, offset, run.rows());
  }

  private void checkGiven(int partition) {
    if (!byCaller) {
      throw new IllegalArgumentException(
          "shuffle \""
              + name
              + "\" places its rows itself; open it with Partitioning.byCaller to give their partitions");
    }
    int unused = owner(partition);
  }

  private void lend(Chunk chunk, Consumer<ArrowBatch> consumer) {
    lending.lend(columns.unpack(chunk), chunk, consumer);
  }

  /** The description of a shuffle. Not for several threads at once. */
  public static final class Builder {

    private final Schema schema;
    private final BufferAllocator allocator;
    private List<String> keys = List.of();
    private @Nullable Integer partitions;
    private @Nullable Partitioning partitioning;
    private @Nullable Ownership ownership;
    private boolean sketch;
    private boolean nameKeys;
    private @Nullable Context context;
    private final Engine engine;
    private DictionaryProvider dictionaries = new MapDictionaryProvider();

    private Builder(Engine engine, Schema schema, BufferAllocator allocator) {
      this.engine = engine;
      this.schema = schema;
      this.allocator = allocator;
    }

    /** Opens it in a query's context. The default is the engine's own. */
    public Builder context(Context value) {
      context = value;
      return this;
    }

    /** Names the columns to hash, whose order matters; required unless there is a partitioning. */
    public Builder keys(String... columns) {
      keys = List.of(columns);
      return this;
    }

    /** Sets the number of partitions for {@link #keys}. The default is one a rank. */
    public Builder partitions(int count) {
      partitions = count;
      return this;
    }

    /** Places rows by a rule, instead of by {@link #keys} and {@link #partitions}. */
    public Builder partitioning(Partitioning rule) {
      partitioning = rule;
      return this;
    }

    /**
     * Says which rank gets each partition. By default ranges go to the ranks in order, and other
     * partitions in turn.
     */
    public Builder ownership(Ownership owners) {
      ownership = owners;
      return this;
    }

    /** Sketches the keys, for {@link ShuffleStatistics#keys}. All ranks must do the same. */
    public Builder sketchKeys() {
      sketch = true;
      return this;
    }

    /**
     * Sketches the keys, and lets the verdict name a hot one. The heaviest keys' values then appear
     * in reports, saved profiles and the monitor.
     */
    public Builder nameKeys() {
      nameKeys = true;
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
      return new ArrowShuffler(this, name);
    }

    private Context chosenContext() {
      return context == null ? engine.context() : context;
    }

    private Partitioning checkedPartitioning() {
      if (partitioning == null) {
        return Partitioning.byHash(
            Objects.requireNonNullElse(partitions, engine.ranks()), keys.toArray(String[]::new));
      }
      if (!keys.isEmpty() || partitions != null) {
        throw new IllegalArgumentException(
            "a partitioning has its own keys and partitions: give one or the other");
      }
      if ((sketch || nameKeys) && !partitioning.hasKeys()) {
        throw new IllegalArgumentException(
            "this partitioning has no keys to sketch: use a KeySketch");
      }
      return partitioning;
    }
  }
}
