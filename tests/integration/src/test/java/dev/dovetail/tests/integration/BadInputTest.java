package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input gets status 2 and one line that names the cause, and changes nothing on disk. */
class BadInputTest {
  @TempDir Path folder;

  @BeforeEach
  void writeInputs() throws IOException {
    Files.writeString(folder.resolve("good.csv"), "city,n\nOslo,1\n");
    Files.writeString(folder.resolve("broken.csv"), "a,b\n1,2\n3,\"open\n4,5\n");
    Files.writeString(folder.resolve("matrix"), "0 1\n1 0\n");
    Files.writeString(Files.createDirectory(folder.resolve("taken")).resolve("mine"), "precious");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "shuffle good.csv --key town --out out > city",
        "shuffle absent.csv --key city --out out > absent.csv",
        "shuffle broken.csv --key a --out out > line 3",
        "shuffle good.csv --key city --out taken > taken",
        "shuffle good.csv --key city --json ./good.csv > would be overwritten",
        "exchange matrix --json matrix > would be overwritten",
        "exchange matrix --ranks 3 > is for 2 ranks",
        "exchange --size 64M > 64MiB",
        "exchange --delay 2=1s > ranks are 0 to 1",
        "exchange --ranks 100000 > more than the 256",
        "exchange --memory-limit 64KiB --in-process > 64 KiB",
        "exchange --json absent/run.json > --json",
        "exchagne > did you mean exchange",
        "run -n 2 -- no-such-program > no-such-program",
        "profile -n 2 --out out --rendezvous nowhere://x -- true > nowhere://",
        "profile -n 2 --out taken -- true > not empty",
        "profile -n 2 --out out --inputs matrix -- true > {input}"
      })
  void aBadCommandLineIsRefused(String arguments, String cause) throws Exception {
    assertRefused(cause, (Object[]) arguments.split(" ", -1));
  }

  @Test
  void helpAsAWordIsNotBadInput() throws Exception {
    Command.Ended ended = Command.dovetail(folder, "help", "shuffle").run();

    assertThat(ended.status()).isZero();
    assertThat(ended.stdout()).contains("Usage: dovetail shuffle", "--key");
  }

  @Test
  void aMetricsPortInUseIsRefused() throws Exception {
    try (ServerSocket taken =
        new ServerSocket(Ports.free(2), 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      assertRefused(
          Integer.toString(port),
          "shuffle",
          "good.csv",
          "--key",
          "city",
          "--out",
          "out",
          "--metrics-port",
          port);
    }
  }

  private void assertRefused(String cause, Object... arguments) throws Exception {
    List<Path> before = files();
    try (Running run = Command.dovetail(folder, arguments).start()) {
      assertThat(run.awaitExit()).as(run.stderr()).isEqualTo(2);
      assertThat(run.stderr().lines()).singleElement().asString().contains(cause);
      assertThat(run.stdout()).isEmpty();
      assertThat(run.temporaryFolder()).isEmptyDirectory();
    }
    assertThat(files()).isEqualTo(before);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.sorted().toList();
    }
  }
}
