package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.cli.internal.launch.ShutdownSignal;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShutdownSignalTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"INT, 130", "TERM, 143", "HUP, 129"})
  void theSignalGivesTheStatusAndNoLateOutputIsLost(String name, int status) throws Exception {
    try (Running run = Command.of(folder, Command.javaWords(FailsAfterSignal.class)).start()) {
      run.awaitThat("it watches", () -> run.stdout().contains("watching"));
      run.signal(name);

      assertThat(run.awaitExit()).isEqualTo(status);
      assertThat(run.stdout().lines()).containsExactly("watching", "late error", "no second exit");
    }
  }

  static final class FailsAfterSignal {
    public static void main(String[] arguments) throws InterruptedException {
      try (ShutdownSignal signal = ShutdownSignal.watch()) {
        System.out.println("watching");
        signal.sleep(Running.PATIENCE);
      }
      Thread.sleep(200);
      System.out.println("late error");
      ShutdownSignal.exitUnlessSignalled(1);
      System.out.println("no second exit");
    }

    private FailsAfterSignal() {}
  }
}
