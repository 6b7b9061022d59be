package dev.dovetail.tests.integration.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.testing.Needs;
import dev.dovetail.testing.Ports;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortJobTest {
  @TempDir Path folder;

  @Test
  void aRealPushgatewayHoldsTheTotalsOfAJobThatHasEnded() throws Exception {
    int port = Ports.free();
    try (Running gateway =
        Command.of(
                folder,
                Needs.program("prometheus-pushgateway"),
                "--web.listen-address=127.0.0.1:" + port,
                "--persistence.file=")
            .start()) {
      await()
          .atMost(Running.PATIENCE)
          .ignoreExceptions()
          .until(() -> !Loopback.get(port, "/-/ready").isEmpty());

      Command.Ended job = exchange(port);

      assertThat(job.status()).as(job.stderr()).isZero();
      assertThat(Loopback.get(port, "/metrics").lines())
          .as(job.stderr() + gateway.stderr())
          .filteredOn(line -> line.startsWith("dovetail_shuffle_payload_send_bytes_sum"))
          .containsExactly(sent(0), sent(1));
    }
  }

  @Test
  void anUnreachableGatewayWarnsAndTheJobSucceeds() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

      Command.Ended job = exchange(notListening.getLocalPort());

      assertThat(job.status()).as(job.stderr()).isZero();
      assertThat(job.stderr()).contains("not pushed").doesNotContain("\tat ");
    }
  }

  @Test
  void aLingeringCommandServesItsTotalsItsTargetsAndTheLivePage() throws Exception {
    int port = Ports.free(2);
    try (Running job =
        Command.dovetail(
                folder,
                List.of("exchange", "--size", 1000, "--calls", 7, "--json", "run.json"),
                List.of("--metrics-port", port, "--linger", "10m"))
            .start()) {
      job.awaitThat("the run document", () -> Files.exists(folder.resolve("run.json")));

      assertThat(Loopback.get(port + 1, "/metrics").lines())
          .contains("dovetail_shuffle_payload_send_bytes_sum{rank=\"1\",} 7000.0");
      assertThat(Loopback.get(port, "/targets"))
          .contains("127.0.0.1:" + port, "127.0.0.1:" + (port + 1));
      assertThat(Loopback.get(port, "/")).contains("<svg", "shuffle-payload-send");
    }
  }

  private Command.Ended exchange(int port) throws Exception {
    return Command.dovetail(
            folder,
            List.of("exchange", "--size", 1000, "--calls", 7, "--resets", 2),
            List.of("--pushgateway", "http://127.0.0.1:" + port))
        .run();
  }

  private static String sent(int rank) {
    return "dovetail_shuffle_payload_send_bytes_sum{instance=\"\",job=\"dovetail\",rank=\"%d\"} %d"
        .formatted(rank, 1000 * 7 * 3);
  }
}
