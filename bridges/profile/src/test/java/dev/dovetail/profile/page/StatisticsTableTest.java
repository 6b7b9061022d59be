package dev.dovetail.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsTableTest {
  @Test
  void onlyMeaningfulSumsAreShown() {
    String page = RunPage.html(MadeUpRun.of(3, 1, "orders", StatisticsTableTest::record), "run");

    List<String> rows =
        page.replace("</td>", "|")
            .replace("</tr>", "\n")
            .replaceAll("<[^>]*>", "")
            .lines()
            .toList();
    assertThat(rows)
        .contains(
            "memory-budget-needed||60|58 MiB|56 MiB (2)|57 MiB (1)|58 MiB (0)|",
            "engine-resets||||1 (0)|1 (1)|1 (2)|",
            "rows|6|3|3|1 (0)|2 (1)|3 (2)|");
  }

  /** The rank that needs least takes the most samples. */
  private static void record(Statistics statistics, int rank) {
    statistics.counter(Catalogue.ENGINE_RESETS).increment();
    for (int sample = 0; sample < 10 * (rank + 1); sample++) {
      statistics.distribution(Catalogue.MEMORY_BUDGET_NEEDED).record((58L - rank) << 20);
    }
  }
}
