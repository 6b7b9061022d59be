package dev.dovetail.table.internal.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.table.internal.row.RowBuilder;
import io.trino.tpch.GenerateUtils;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.time.LocalDate;
import java.util.List;

/** Formats generated rows: dates as 1996-03-13, and money and quantities with two decimals. */
final class TpchCells {
  private static final int FIRST_DAY = GenerateUtils.toEpochDate(GenerateUtils.MIN_GENERATE_DATE);

  private final List<TpchColumn<TpchEntity>> columns;
  private final TpchColumnType.Base[] types;
  private final byte[][] dates = new byte[GenerateUtils.TOTAL_DATE_RANGE][];

  @SuppressWarnings("unchecked") // It is given only this table's rows.
  TpchCells(TpchTable<?> table) {
    this.columns = ((TpchTable<TpchEntity>) table).getColumns();
    this.types =
        columns.stream().map(c -> c.getType().getBase()).toArray(TpchColumnType.Base[]::new);
    for (int day = 0; day < dates.length; day++) {
      dates[day] = LocalDate.ofEpochDay((long) FIRST_DAY + day).toString().getBytes(UTF_8);
    }
  }

  void write(TpchEntity row, RowBuilder builder) {
    for (int i = 0; i < types.length; i++) {
      TpchColumn<TpchEntity> column = columns.get(i);
      switch (types[i]) {
        case IDENTIFIER -> builder.number(column.getIdentifier(row), 0);
        case INTEGER -> builder.number(column.getInteger(row), 0);
        case DOUBLE -> builder.number(Math.round(column.getDouble(row) * 100), 2);
        case VARCHAR -> builder.text(column.getString(row));
        case DATE -> {
          byte[] date = dates[column.getDate(row) - FIRST_DAY];
          builder.text(date, 0, date.length, false);
        }
      }
    }
  }
}
