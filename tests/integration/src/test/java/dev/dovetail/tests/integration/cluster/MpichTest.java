package dev.dovetail.tests.integration.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.internal.config.JobEnvironment;
import dev.dovetail.testing.Needs;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MpichTest {
  @TempDir Path folder;

  @Test
  void theProcessesOfARealMpiexecAreOneJob() throws Exception {
    Files.createFile(folder.resolve("stop"));
    Command.Ended ended = mpiexec(Command.javaWords(ShufflingRank.class)).run();

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout()).contains("rank 0 of 2 finished", "rank 1 of 2 finished");
  }

  @Test
  void theCommandJoinsAsOneRank() throws Exception {
    Command.Ended ended = mpiexec(Command.dovetailWords(), "exchange", "--size", 5).run();

    assertThat(ended.status()).as(ended.stderr()).isZero();
    assertThat(ended.stdout()).containsOnlyOnce("10 B in all");
  }

  @Test
  void allHostsOfAJobShareAnIdThatNoOtherRunningJobHas() throws Exception {
    List<String> printAndStay = List.of("sh", "-c", "\"$@\"; exec sleep 600", "sh");
    Command job = mpiexec(printAndStay, Command.javaWords(PrintJobId.class));
    try (Running first = job.start();
        Running second = job.start()) {
      for (Running each : List.of(first, second)) {
        each.awaitThat("both ranks print", () -> each.stdout().matches("(.+\n){2}"));
        assertThat(each.stdout()).matches("(pmi-.+\n)\\1");
      }
      assertThat(first.stdout()).isNotEqualTo(second.stdout());
    }
  }

  /** Two names of loopback count as two hosts, each with a proxy of its own. */
  private Command mpiexec(Object... words) {
    return Command.of(
            folder,
            Needs.program("mpiexec.hydra"),
            List.of("-launcher", "fork", "-hosts", "localhost,127.0.0.1", "-n", 2),
            List.of(words))
        .with("DOVETAIL_RENDEZVOUS", folder.resolve("meeting"));
  }

  static final class PrintJobId {
    private PrintJobId() {}

    public static void main(String[] arguments) {
      System.out.print(JobEnvironment.of(System.getenv()).jobId().orElse("none") + "\n");
    }
  }
}
