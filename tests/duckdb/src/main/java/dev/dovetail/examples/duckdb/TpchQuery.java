package dev.dovetail.examples.duckdb;

import dev.dovetail.arrow.SortKey;
import java.io.IOException;
import java.sql.SQLException;

/**
 * Queries on TPC-H's tables, each cut into the steps that a planner would put exchanges between.
 */
enum TpchQuery {
  /** The unshipped orders of highest value. The second join's key also serves the group-by. */
  Q3 {
    @Override
    String distribute(Exchange exchange) throws SQLException, IOException, InterruptedException {
      exchange.byKey(
          "builders",
          "c_custkey",
          "SELECT c_custkey FROM customer WHERE c_mktsegment = 'BUILDING'");
      exchange.byKey(
          "early_orders",
          "o_custkey",
          """
          SELECT o_custkey, o_orderkey, o_orderdate, o_shippriority
          FROM orders WHERE o_orderdate < DATE '1995-03-15'
          """);
      exchange.byKey(
          "builders_orders",
          "o_orderkey",
          """
          SELECT o_orderkey, o_orderdate, o_shippriority
          FROM early_orders JOIN builders ON o_custkey = c_custkey
          """);
      exchange.byKey(
          "unshipped_items",
          "l_orderkey",
          """
          SELECT l_orderkey, l_extendedprice, l_discount
          FROM lineitem WHERE l_shipdate > DATE '1995-03-15'
          """);
      String topTen = " ORDER BY revenue DESC, o_orderdate, l_orderkey LIMIT 10";
      exchange.toFirstRank(
          "candidates",
          "l_orderkey",
          """
          SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue,
                 o_orderdate, o_shippriority
          FROM unshipped_items JOIN builders_orders ON l_orderkey = o_orderkey GROUP BY ALL
          """
              + topTen);
      return "FROM candidates" + topTen;
    }
  },

  /**
   * Late items by ship mode. The group-by has another key than the join, so it is exchanged too.
   */
  Q12 {
    @Override
    String distribute(Exchange exchange) throws SQLException, IOException, InterruptedException {
      exchange.byKey("priorities", "o_orderkey", "SELECT o_orderkey, o_orderpriority FROM orders");
      exchange.byKey(
          "late_items",
          "l_orderkey",
          """
          SELECT l_orderkey, l_shipmode FROM lineitem
          WHERE l_shipmode IN ('MAIL', 'SHIP') AND year(l_receiptdate) = 1994
            AND l_shipdate < l_commitdate AND l_commitdate < l_receiptdate
          """);
      exchange.byKey(
          "partial_counts",
          "l_shipmode",
          """
          SELECT l_shipmode, count(*) AS items,
                 count(*) FILTER (o_orderpriority IN ('1-URGENT', '2-HIGH')) AS urgent
          FROM late_items JOIN priorities ON l_orderkey = o_orderkey GROUP BY ALL
          """);
      exchange.toFirstRank(
          "counts",
          "l_shipmode",
          """
          SELECT l_shipmode, sum(urgent)::BIGINT AS high, sum(items - urgent)::BIGINT AS low
          FROM partial_counts GROUP BY ALL
          """);
      return "FROM counts ORDER BY l_shipmode";
    }
  },

  /** Every item in order. Each rank sorts its range, and the ranks' answers follow each other. */
  SORTED {
    @Override
    String distribute(Exchange exchange) throws SQLException, IOException, InterruptedException {
      exchange.byRange(
          "items",
          "SELECT nullif(l_shipmode, 'AIR') AS mode, l_extendedprice, l_shipdate, l_orderkey FROM lineitem",
          SortKey.descending("mode").withNullsFirst(),
          SortKey.ascending("l_extendedprice"),
          SortKey.descending("l_shipdate"));
      return "FROM items ORDER BY mode DESC NULLS FIRST, l_extendedprice, l_shipdate DESC, l_orderkey";
    }
  },

  /** Revenue by priority. The orders go to every rank, so that the items stay where they are. */
  BROADCAST_JOIN {
    @Override
    String distribute(Exchange exchange) throws SQLException, IOException, InterruptedException {
      exchange.broadcast("all_orders", "FROM orders");
      exchange.toFirstRank(
          "revenues",
          "o_orderpriority",
          """
        SELECT o_orderpriority, sum(l_extendedprice) AS revenue
        FROM lineitem JOIN all_orders ON l_orderkey = o_orderkey GROUP BY ALL
        """);
      return "SELECT o_orderpriority, sum(revenue) FROM revenues GROUP BY ALL ORDER BY ALL";
    }
  },

  /** Revenue by priority again, as if half of the items belonged to order 7. */
  SKEWED_JOIN {
    @Override
    String distribute(Exchange exchange) throws SQLException, IOException, InterruptedException {
      exchange.forSkewedJoin(
          new Exchange.Side(
              "hot_items",
              "item_order",
              "SELECT if(l_orderkey % 2 = 0, 7, l_orderkey) AS item_order, * FROM lineitem"),
          new Exchange.Side(
              "their_orders", "o_orderkey", "SELECT o_orderkey, o_orderpriority FROM orders"));
      exchange.toFirstRank(
          "revenues",
          "o_orderpriority",
          """
        SELECT o_orderpriority, sum(l_extendedprice) AS revenue
        FROM hot_items JOIN their_orders ON item_order = o_orderkey GROUP BY ALL
        """);
      return "SELECT o_orderpriority, sum(revenue) FROM revenues GROUP BY ALL ORDER BY ALL";
    }
  };

  /** Runs the steps on this rank, and returns the SQL that then gives its part of the answer. */
  abstract String distribute(Exchange exchange)
      throws SQLException, IOException, InterruptedException;
}
