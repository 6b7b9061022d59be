package dev.dovetail.profile.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIndexTest {
  @Test
  void aRunThatLeftNoProfileCountsAsFailedAlsoIfItsStatusIsZero(@TempDir Path folder)
      throws IOException {
    Path index = folder.resolve("index.html");
    RunIndex.write(List.of(new RunIndex.Entry("run.html", "true", 0, null)), index);
    assertThat(index).content().contains("1 run, 1 failed", "It left no profile.");
  }
}
