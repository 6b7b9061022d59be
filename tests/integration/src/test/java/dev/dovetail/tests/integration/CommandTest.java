package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
  @Test
  void aProcessGetsSigintEvenIfTheTestsIgnoreIt(@TempDir Path folder) throws Exception {
    Command.Ended ended =
        Command.of(
                folder,
                List.of("sh", "-c", "trap '' INT; exec \"$@\"", "sh"),
                Command.javaWords(SelfInterrupt.class))
            .run();

    assertThat(ended.stdout()).as(ended.stderr()).isEqualTo("130\n");
  }

  /** Prints the status of a shell that sends itself SIGINT. */
  static final class SelfInterrupt {
    private SelfInterrupt() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
      System.out.println(Command.of(Path.of("."), "sh", "-c", "kill -s INT $$").run().status());
    }
  }
}
