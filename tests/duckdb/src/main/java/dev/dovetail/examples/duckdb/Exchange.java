package dev.dovetail.examples.duckdb;

import dev.dovetail.arrow.ArrowShuffler;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Span;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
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
    shuffle(table, key, engine.ranks(), sql);
  }

  /** Fills a table on rank 0 with the rows of all ranks: a shuffle with one partition. */
  void toFirstRank(String table, String anyColumn, String sql)
      throws SQLException, IOException, InterruptedException {
    shuffle(table, anyColumn, 1, sql);
  }

  private void shuffle(String table, String key, int partitions, String sql)
      throws SQLException, IOException, InterruptedException {
    try (Span stage = query.span(table)) {
      database.execute("CREATE OR REPLACE TABLE " + table + " AS FROM (" + sql + ") LIMIT 0");
      try (Statement statement = database.connection().createStatement();
          DuckDBResultSet result = statement.executeQuery(sql).unwrap(DuckDBResultSet.class);
          ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, BATCH_ROWS);
          ArrowShuffler shuffler =
              ArrowShuffler.builder(engine, reader.getVectorSchemaRoot().getSchema(), allocator)
                  .context(query.context())
                  .keys(key)
                  .partitions(partitions)
                  .open(table)) {
        while (reader.loadNextBatch()) {
          stage.addRows(reader.getVectorSchemaRoot().getRowCount());
          shuffler.insert(reader.getVectorSchemaRoot());
        }
        shuffler.finish().await();
        load(shuffler, table);
      }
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
