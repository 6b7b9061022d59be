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
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleConsumer;

/** The table named by {@code tpch:TABLE[:SCALE]}. Its rows do not depend on the rank count. */
public final class TpchRows implements Table {
  public static final String PREFIX = "tpch:";

  /** The generator's own pool of comment text takes 300 MB and seconds to fill in each rank. */
  private static final int TEXT_POOL_BYTES = 1 << 20;

  private static final double SMALLEST_SCALE = 0.0001;
  private static final double LARGEST_SCALE = 100_000;
  private static final Map<String, Integer> ROWS_AT_SCALE_ONE =
      Map.of(
          "lineitem", 6_000_000,
          "orders", 1_500_000,
          "customer", 150_000,
          "part", 200_000,
          "partsupp", 800_000,
          "supplier", 10_000);

  private final TpchTable<?> table;
  private final double scale;
  private final int[] keys;

  private TpchRows(TpchTable<?> table, double scale, KeyColumns keys) {
    this.table = table;
    this.scale = scale;
    this.keys = keys.positions(columns(), PREFIX + table.getTableName());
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
  public List<Integer> keys() {
    return Arrays.stream(keys).boxed().toList();
  }

  @Override
  public List<String> columns() {
    return table.getColumns().stream().map(TpchColumn::getColumnName).toList();
  }

  @Override
  public byte[] read(int rank, int ranks, RowSink sink, DoubleConsumer progress)
      throws IOException, InterruptedException {
    int rowsAtScaleOne = ROWS_AT_SCALE_ONE.getOrDefault(table.getTableName(), 0);
    long expected = GenerateUtils.calculateRowCount(rowsAtScaleOne, scale, rank + 1, ranks);
    var cells = new TpchCells(table);
    var builder = new RowBuilder(table.getColumns().size(), keys);
    long done = 0;
    for (TpchEntity row : generator(rank + 1, ranks)) {
      cells.write(row, builder);
      builder.emit(sink);
      if (++done % 4096 == 0) {
        progress.accept(Math.min(1, (double) done / expected));
      }
    }
    return new byte[0];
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

  /** Returns one part of the table. Parts count from 1. */
  private Iterable<? extends TpchEntity> generator(int part, int parts) {
    Distributions words = Distributions.getDefaultDistributions();
    var text = new TextPool(TEXT_POOL_BYTES, words);
    return switch (table.getTableName()) {
      case "lineitem" -> new LineItemGenerator(scale, part, parts, words, text);
      case "orders" -> new OrderGenerator(scale, part, parts, words, text);
      case "customer" -> new CustomerGenerator(scale, part, parts, words, text);
      case "part" -> new PartGenerator(scale, part, parts, words, text);
      case "partsupp" -> new PartSupplierGenerator(scale, part, parts, text);
      case "supplier" -> new SupplierGenerator(scale, part, parts, words, text);
      case "nation" -> part == 1 ? new NationGenerator(words, text) : List.of();
      default -> part == 1 ? new RegionGenerator(words, text) : List.of();
    };
  }
}
