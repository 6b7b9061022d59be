package dev.dovetail.table.internal.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.table.internal.row.KeyColumns;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TpchRowsTest {
  private static List<String> rows(String input, int ranks) throws Exception {
    var table = TpchRows.parse(input, KeyColumns.parse("#1"));
    var rows = new ArrayList<String>();
    for (int rank = 0; rank < ranks; rank++) {
      table.read(
          rank,
          ranks,
          (hash, bytes, at, length) -> rows.add(new String(bytes, at, length, UTF_8)),
          done -> {});
    }
    return rows;
  }

  @ParameterizedTest
  @CsvSource({
    "lineitem:0.001,6005", "orders:0.001,1500", "customer:0.001,150", "part:0.001,200",
    "partsupp:0.0001,80", "supplier:0.0001,1", "nation,25", "REGION,5"
  })
  void aTablesRowsDoNotDependOnTheRankCount(String table, int count) throws Exception {
    assertThat(rows("tpch:" + table, 3)).hasSize(count).isEqualTo(rows("tpch:" + table, 1));
  }

  @Test
  void numbersAndDatesAreSpelledPlainly() throws Exception {
    assertThat(rows("tpch:lineitem:0.01", 1).get(0))
        .startsWith("1,1552,93,1,17.00,24710.35,0.04,0.02,N,O,1996-03-13,1996-02-12,1996-03-22,");
    assertThat(rows("tpch:customer:0.001", 1).get(10)).contains(",-272.60,");
  }

  @Test
  void badNamesAndScalesAreRefused() {
    assertThatThrownBy(() -> rows("tpch:items", 1)).hasMessageContaining("lineitem");
    for (String scale : List.of("", "0", "-1", "NaN", "1:2", "1e9")) {
      assertThatThrownBy(() -> rows("tpch:orders:" + scale, 1))
          .hasMessageContaining("0.0001 to 100000");
    }
  }
}
