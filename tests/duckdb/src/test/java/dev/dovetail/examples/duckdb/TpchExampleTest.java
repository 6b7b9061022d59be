package dev.dovetail.examples.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.examples.duckdb.TpchExample.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TpchExampleTest {
  private static final Map<TpchQuery, String> IN_ONE_PIECE =
      Map.of(
          TpchQuery.Q3,
          """
          SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue,
                 o_orderdate, o_shippriority
          FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON o_orderkey = l_orderkey
          WHERE c_mktsegment = 'BUILDING'
            AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
          GROUP BY ALL ORDER BY revenue DESC, o_orderdate, l_orderkey LIMIT 10
          """,
          TpchQuery.Q12,
          """
          SELECT l_shipmode, count_if(o_orderpriority < '3'), count_if(o_orderpriority >= '3')
          FROM orders JOIN lineitem ON o_orderkey = l_orderkey
          WHERE l_shipmode IN ('MAIL', 'SHIP')
            AND l_receiptdate BETWEEN DATE '1994-01-01' AND DATE '1994-12-31'
            AND l_shipdate < l_commitdate AND l_commitdate < l_receiptdate
          GROUP BY ALL ORDER BY l_shipmode
          """,
          TpchQuery.SORTED,
          "SELECT nullif(l_shipmode, 'AIR'), l_extendedprice, l_shipdate, l_orderkey FROM lineitem ORDER BY 1 DESC NULLS FIRST, 2, 3 DESC, 4",
          TpchQuery.BROADCAST_JOIN,
          "SELECT o_orderpriority, sum(l_extendedprice) FROM lineitem JOIN orders ON l_orderkey = o_orderkey GROUP BY ALL ORDER BY ALL",
          TpchQuery.SKEWED_JOIN,
          "SELECT o_orderpriority, sum(l_extendedprice) FROM lineitem JOIN orders ON if(l_orderkey % 2 = 0, 7, l_orderkey) = o_orderkey GROUP BY ALL ORDER BY ALL");

  @ParameterizedTest(name = "{0} files a table")
  @ValueSource(ints = {5, 2})
  void threeRanksAnswerAsOneDuckDbDoes(int files, @TempDir Path data) throws Exception {
    new TpchData(0.06, files).write(data);
    List<Engine> engines = Engine.startLocal(3, Options.builder().memoryLimit(3 << 20).build());
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Database single = new Database()) {
      List<Callable<List<Outcome>>> ranks = new ArrayList<>();
      engines.forEach(engine -> ranks.add(() -> TpchExample.run(engine, data)));
      List<Future<List<Outcome>>> results = threads.invokeAll(ranks);

      single.attach(data, 0, 1);
      assertThat(results.get(0).get())
          .extracting(Outcome::query)
          .containsExactly(TpchQuery.values());
      for (Outcome outcome : results.get(0).get()) {
        List<String> answer = new ArrayList<>();
        long spilled = 0;
        for (Future<List<Outcome>> rank : results) {
          Outcome part =
              rank.get().stream()
                  .filter(each -> each.query() == outcome.query())
                  .findAny()
                  .orElseThrow();
          answer.addAll(part.answer());
          spilled += part.share().get("copy-host-to-disk").sum();
        }
        List<String> expected = single.lines(IN_ONE_PIECE.get(outcome.query()));
        assertThat(expected).isNotEmpty();
        assertThat(Arrays.mismatch(answer.toArray(), expected.toArray()))
            .as("the first wrong row of %s", outcome.query())
            .isEqualTo(-1);
        if (outcome.query().compareTo(TpchQuery.SORTED) >= 0) {
          assertThat(spilled).as("%s", outcome.query()).isPositive();
        }
        assertThat(outcome.report().query().orElseThrow().tree())
            .contains("query \"" + outcome.query(), "rows", "shuffle \"");
      }
      for (Engine engine : engines) {
        List<Long> received =
            results.get(engine.rank()).get().stream()
                .map(outcome -> outcome.share().get("shuffle-payload-recv").sum())
                .toList();
        assertThat(received.subList(0, 2)).allMatch(bytes -> bytes > 0);
        assertThat(engine.statistics().lifetime().get("shuffle-payload-recv").sum())
            .isEqualTo(received.stream().mapToLong(bytes -> bytes).sum());
        assertThat(engine.bufferResource().usage().outstandingBytes()).isZero();
        engine.audit().requireOneStatistics();
      }
    } finally {
      engines.forEach(Engine::close);
      threads.shutdown();
    }
  }
}
