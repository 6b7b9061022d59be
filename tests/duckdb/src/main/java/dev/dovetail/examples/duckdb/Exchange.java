package dev.dovetail.examples.duckdb;

import dev.dovetail.arrow.ArrowShuffler;
import dev.dovetail.arrow.KeySketch;
import dev.dovetail.arrow.KeyStatistics;
import dev.dovetail.arrow.Partitioning;
import dev.dovetail.arrow.RangeSampler;
import dev.dovetail.arrow.SortKey;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Span;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/**
 * The exchange operator: a query's rows leave each rank's DuckDB and land in a table of another.
 */
final class Exchange {
  private static final int BATCH_ROWS = 65_536;

  private final Engine engine;
  private final Query query;
  private final Database database;
  private final BufferAllocator allocator;

  Exchange(Engine engine, Query query, Database database, BufferAllocator allocator) {
    this.engine = engine;
    this.query = query;
    this.database = database;
    this.allocator = allocator;
  }

  /** Fills a table on each rank so that rows with equal keys are on the same one. */
  void byKey(String table, String key, String sql)
      throws SQLException, IOException, InterruptedException {
    shuffle(table, sql, builder -> builder.keys(key).nameKeys());
  }

  /** Fills a table on rank 0 with the rows of all ranks: a shuffle with one partition. */
  void toFirstRank(String table, String anyColumn, String sql)
      throws SQLException, IOException, InterruptedException {
    shuffle(table, sql, builder -> builder.keys(anyColumn).partitions(1));
  }

  /** Fills a table on every rank with the rows of all ranks. */
  void broadcast(String table, String sql) throws SQLException, IOException, InterruptedException {
    shuffle(table, sql, builder -> builder.partitioning(Partitioning.broadcast()));
  }

  /** Fills a table on each rank so that all its rows sort before those of the next rank. */
  void byRange(String table, String sql, SortKey... keys)
      throws SQLException, IOException, InterruptedException {
    RangeSampler sampler = new RangeSampler(engine.ranks(), keys);
    scan("sample " + table, sql, sampler::add);
    Partitioning ranges = sampler.gather(query.context(), "ranges of " + table);
    shuffle(table, sql, builder -> builder.partitioning(ranges));
  }

  /** One side of a join: the table to fill, its key, and the query that gives its rows. */
  record Side(String table, String key, String sql) {}

  /** Fills two tables for a join in which a few keys may have most of the first one's rows. */
  void forSkewedJoin(Side skewed, Side other)
      throws SQLException, IOException, InterruptedException {
    KeySketch sketch = new KeySketch(skewed.key);
    scan("sketch " + skewed.table, skewed.sql, sketch::add);
    KeyStatistics keys = sketch.gather(query.context(), "keys of " + skewed.table);
    shuffle(
        skewed.table,
        skewed.sql,
        builder ->
            builder.partitioning(Partitioning.byHash(engine.ranks(), skewed.key).spreading(keys)));
    shuffle(
        other.table,
        other.sql,
        builder ->
            builder.partitioning(Partitioning.byHash(engine.ranks(), other.key).repeating(keys)));
  }

  private interface BatchReading {
    void read(ArrowReader batches) throws IOException, InterruptedException;
  }

  private void read(String sql, BatchReading reading)
      throws SQLException, IOException, InterruptedException {
    try (Statement statement = database.connection().createStatement();
        DuckDBResultSet result = statement.executeQuery(sql).unwrap(DuckDBResultSet.class);
        ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS)) {
      reading.read(reader);
    }
  }

  private void scan(String name, String sql, Consumer<VectorSchemaRoot> batches)
      throws SQLException, IOException, InterruptedException {
    try (Span scan = query.span(name)) {
      read(
          sql,
          reader -> {
            while (reader.loadNextBatch()) {
              scan.addRows(reader.getVectorSchemaRoot().getRowCount());
              batches.accept(reader.getVectorSchemaRoot());
            }
          });
    }
  }

  private void shuffle(String table, String sql, UnaryOperator<ArrowShuffler.Builder> placement)
      throws SQLException, IOException, InterruptedException {
    try (Span stage = query.span(table)) {
      database.execute("CREATE OR REPLACE TABLE " + table + " AS FROM (" + sql + ") LIMIT 0");
      read(
          sql,
          reader -> {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            try (ArrowShuffler shuffler =
                placement
                    .apply(ArrowShuffler.builder(engine, batch.getSchema(), allocator))
                    .context(query.context())
                    .open(table)) {
              while (reader.loadNextBatch()) {
                stage.addRows(batch.getRowCount());
                shuffler.insert(batch);
              }
              shuffler.finish().await();
              load(shuffler, table);
            }
          });
    }
  }

  private void load(ArrowShuffler shuffler, String table) throws InterruptedException {
    try (Span load = query.span("load " + table)) {
      for (int partition : shuffler.localPartitions()) {
        shuffler.extract(
            partition,
            batch -> {
              load.addRows(batch.root().getRowCount());
              append(table, batch.root());
            });
      }
    }
  }

  /** DuckDB reads the batch where it lies, in the engine's memory. */
  private void append(String table, VectorSchemaRoot batch) {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, new OneBatchReader(batch, allocator), stream);
      database.connection().registerArrowStream("arrived", stream);
      database.execute("INSERT INTO " + table + " FROM arrived");
      database.execute("DROP VIEW arrived");
    } catch (SQLException e) {
      throw new IllegalStateException("DuckDB cannot append to " + table, e);
    }
  }
}
