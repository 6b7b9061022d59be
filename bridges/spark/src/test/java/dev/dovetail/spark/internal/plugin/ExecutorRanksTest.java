package dev.dovetail.spark.internal.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.MetricRegistry;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.plugin.PluginContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExecutorRanksTest {
  private static final String SENT = "shuffle-payload-send";

  private final AtomicLong clock = new AtomicLong();
  private final MetricRegistry registry = new MetricRegistry();
  private final List<Statistics> snapshots = new ArrayList<>();
  private final ExecutorRanks ranks =
      new ExecutorRanks(
          statistics -> {
            snapshots.add(statistics);
            return statistics.lifetime();
          },
          clock::get);
  private final Statistics first = ranks.borrow();
  private final Statistics second = ranks.borrow();

  @BeforeEach
  void registerGauges() {
    Object context =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {PluginContext.class},
            (proxy, method, arguments) -> registry);
    ranks.init((PluginContext) context, Map.of());
  }

  @Test
  void eachPollTakesOneSnapshotOfEachStatistics() {
    send(first, 3);
    send(second, 4);
    assertThat(poll()).containsEntry(SENT, 7L).containsEntry("ranks-running", 2L);
    assertThat(snapshots).containsExactly(first, second);

    send(second, 5);
    assertThat(poll()).containsEntry(SENT, 12L);
    assertThat(snapshots).containsExactly(first, second, first, second);
  }

  @Test
  void aGaugeThatIsReadAloneIsCurrentEachTime() {
    assertThat(read(SENT)).isEqualTo(0L);
    send(first, 3);

    assertThat(read(SENT)).isEqualTo(3L);
  }

  @Test
  void aPollThatSkippedAGaugeLeavesItNoOldValue() {
    read("wait");
    send(first, 3);
    clock.addAndGet(PolledTotals.MAX_AGE_NANOS);

    assertThat(read(SENT)).isEqualTo(3L);
  }

  @Test
  void twoSinksThatPollAtOnceTakeOneSnapshotEach() {
    read("wait");
    send(first, 3);

    assertThat(CompletableFuture.supplyAsync(this::poll, task -> new Thread(task).start()).join())
        .containsEntry(SENT, 3L);
    assertThat(read(SENT)).isEqualTo(0L);
    assertThat(snapshots).containsExactly(first, second, first, second);
  }

  private static void send(Statistics statistics, long bytes) {
    statistics.distribution(Catalogue.SHUFFLE_PAYLOAD_SEND).record(bytes);
  }

  private Object read(String name) {
    return registry.getGauges().get(name).getValue();
  }

  private Map<String, Object> poll() {
    Map<String, Object> values = new HashMap<>();
    registry.getGauges().forEach((name, gauge) -> values.put(name, gauge.getValue()));
    return values;
  }
}
