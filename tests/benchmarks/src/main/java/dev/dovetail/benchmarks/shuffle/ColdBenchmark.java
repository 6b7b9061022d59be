package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Races a short {@code ./dovetail exchange}, whose JVMs are still compiling, against Open MPI.
 * Arguments: {@code [ROUNDS]}.
 */
public final class ColdBenchmark {
  private record Row(int warmUp, int calls) {}

  private static final List<Row> ROWS = List.of(new Row(0, 200), new Row(2000, 5000));

  private ColdBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 7;
    Path document = Files.createTempFile("dovetail-benchmark-", ".json");
    try (OpenMpi peer = new OpenMpi(OpenMpi.Transport.TCP, 2, 1 << 20, 1000)) {
      for (Row row : ROWS) {
        String line =
            "./dovetail exchange --ranks 2 --size 1MiB --warmup %d --calls %d --no-verify"
                .formatted(row.warmUp, row.calls);
        List<String> command = OpenMpi.words(line + " --json");
        command.add(document.toString());
        Samples mpi = new Samples();
        Samples ours = new Samples();
        for (int round = 0; round < rounds; round++) {
          Programs.output(command);
          ours.add(OpenMpi.seconds(Files.readString(document)) * 1e6 / row.calls);
          mpi.add(peer.micros());
        }
        System.out.printf("microseconds a call%n  %s: %s%n", peer, mpi);
        System.out.printf("  %s: %s, speed ratio %s%n", line, ours, mpi.over(ours));
      }
    } finally {
      Files.delete(document);
    }
  }
}
