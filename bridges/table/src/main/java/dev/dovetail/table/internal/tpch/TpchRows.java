package dev.dovetail.table.internal.tpch;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Names;
import dev.dovetail.table.internal.row.RowBuilder;
import dev.dovetail.table.internal.row.RowSink;
import dev.dovetail.table.internal.row.Table;
import dev.dovetail.table.internal.row.TableException;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.GenerateUtils;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** The table named by {@code tpch:TABLE[:SCALE]}. Its rows do not depend on the rank count. */
public final class TpchRows implements Table {
  public static final String PREFIX = "tpch:";

  /** The generator's own pool of comment text takes 300 MB and seconds to fill in each rank. */
  private static final int TEXT_POOL_BYTES = 1 << 20;

  private static final double SMALLEST_SCALE = 0.0001;
  private static final double LARGEST_SCALE = 100_000;

  private final TpchTable<?> table;
  private final double scale;
  private final int[] keys;

  private TpchRows(TpchTable<?> table, double scale, KeyColumns keys) {
    this.table = table;
    this.scale = scale;
    this.keys = keys.positions(names(table), PREFIX + table.getTableName());
  }

  /** Reads an input that begins with {@link #PREFIX}. The scale defaults to 1. */
  public static TpchRows parse(String input, KeyColumns keys) {
    String[] parts = input.split(":", 3);
    String name = parts[1].toLowerCase(Locale.ROOT);
    List<String> known = TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    if (!known.contains(name)) {
      throw new TableException(
          "TPC-H has no table "
              + Names.show(parts[1])
              + "; its tables are "
              + String.join(", ", known));
    }
    return new TpchRows(TpchTable.getTable(name), parts.length < 3 ? 1 : scale(parts[2]), keys);
  }

  @Override
  public List<String> columns() {
    return names(table);
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public byte[] read(int rank, int ranks, RowSink sink) throws IOException, InterruptedException {
    Distributions words = Distributions.getDefaultDistributions();
    var text = new TextPool(TEXT_POOL_BYTES, words);
    int part = rank + 1;
    var emitter = new RowEmitter(sink, part, ranks);
    switch (table.getTableName()) {
      case "lineitem" ->
          emitter.emit(
              TpchTable.LINE_ITEM,
              new LineItemGenerator(scale, part, ranks, words, text),
              6_000_000);
      case "orders" ->
          emitter.emit(
              TpchTable.ORDERS, new OrderGenerator(scale, part, ranks, words, text), 1_500_000);
      case "customer" ->
          emitter.emit(
              TpchTable.CUSTOMER, new CustomerGenerator(scale, part, ranks, words, text), 150_000);
      case "part" ->
          emitter.emit(TpchTable.PART, new PartGenerator(scale, part, ranks, words, text), 200_000);
      case "partsupp" ->
          emitter.emit(
              TpchTable.PART_SUPPLIER,
              new PartSupplierGenerator(scale, part, ranks, text),
              800_000);
      case "supplier" ->
          emitter.emit(
              TpchTable.SUPPLIER, new SupplierGenerator(scale, part, ranks, words, text), 10_000);
      case "nation" ->
          emitter.emit(
              TpchTable.NATION, rank == 0 ? new NationGenerator(words, text) : List.of(), 0);
      default ->
          emitter.emit(
              TpchTable.REGION, rank == 0 ? new RegionGenerator(words, text) : List.of(), 0);
    }
    return new byte[0];
  }

  @Override
  public List<String> validate(List<byte[]> summaries) {
    return List.of();
  }

  private static List<String> names(TpchTable<?> table) {
    return table.getColumns().stream().map(TpchColumn::getColumnName).toList();
  }

  private static double scale(String text) {
    String problem =
        "the TPC-H scale " + Names.show(text) + " is not a number from 0.0001 to 100000";
    try {
      double scale = new BigDecimal(text).doubleValue();
      if (scale < SMALLEST_SCALE || scale > LARGEST_SCALE) {
        throw new TableException(problem);
      }
      return scale;
    } catch (NumberFormatException e) {
      throw new TableException(problem, e);
    }
  }

  /** One rank's part of the table. */
  private final class RowEmitter {
    private final RowSink sink;
    private final int part;
    private final int parts;

    RowEmitter(RowSink sink, int part, int parts) {
      this.sink = sink;
      this.part = part;
      this.parts = parts;
    }

    <E extends TpchEntity> void emit(TpchTable<E> typed, Iterable<E> rows, int rowsAtScaleOne)
        throws IOException, InterruptedException {
      long expected = GenerateUtils.calculateRowCount(rowsAtScaleOne, scale, part, parts);
      var cells = new TpchCells<>(typed.getColumns());
      var builder = new RowBuilder(typed.getColumns().size(), keys);
      long done = 0;
      for (E row : rows) {
        cells.write(row, builder);
        builder.emit(sink);
        if (++done % 4096 == 0) {
          sink.progress(Math.min(done, expected), expected);
        }
      }
    }
  }
}
