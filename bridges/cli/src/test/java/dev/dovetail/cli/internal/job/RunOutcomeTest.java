package dev.dovetail.cli.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunOutcomeTest {
  @Test
  void theErrorNamesTheBlamedRankOnceAlsoIfAnotherRanksNumberStartsAlike() {
    assertThat(lineBlamingRankOne("rank 1 is frozen")).isEqualTo("rank 1 is frozen");
    assertThat(lineBlamingRankOne("a bad frame reached rank 12"))
        .isEqualTo("rank 1: a bad frame reached rank 12");
  }

  private static String lineBlamingRankOne(String text) {
    Failure failure = Failure.of(Failure.Kind.CORRUPT, 1, text);
    return new RunOutcome(List.of(), failure, false).errorLine(failure);
  }
}
