package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Races warm rank processes against Open MPI. A machine's speed may change from one second to the
 * next, so the ranks live through many short rounds, and sleep while rank 0 runs a job of Open
 * MPI's in each. Arguments: {@code [ROUNDS [ROW]]}.
 */
public final class MpiBenchmark {
  private record Row(String name, int ranks, int bytes, int chunks, int warmLaps, int calls) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("1 MiB a pair, 2 ranks", 2, 1 << 20, 1, 60, 400),
          new Row("1 MiB a pair, 4 ranks", 4, 1 << 20, 1, 160, 60),
          new Row("1,000 chunks of 1 KiB a pair, 2 ranks", 2, 1024, 1000, 120, 60),
          new Row("1 KiB a pair, 2 ranks", 2, 1024, 1, 40, 10_000));

  private MpiBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 21;
    for (int number = 0; number < ROWS.size(); number++) {
      if (arguments.length > 1 && Integer.parseInt(arguments[1]) != number) {
        continue;
      }
      Row row = ROWS.get(number);
      if (Programs.isRank()) {
        try (Engine engine = Traffic.join(Options.builder())) {
          race(engine, row, rounds);
        }
      } else {
        Programs.ranks(row.ranks, Traffic.JVM, MpiBenchmark.class, "" + rounds, "" + number);
      }
    }
  }

  private static void race(Engine engine, Row row, int rounds)
      throws IOException, InterruptedException {
    for (int lap = 0; lap < row.warmLaps; lap++) {
      micros(engine, row, lap % 2 == 0);
    }
    Samples checked = new Samples();
    Samples unchecked = new Samples();
    Samples tcpMicros = new Samples();
    Samples sharedMicros = new Samples();
    try (OpenMpi tcp = peer(engine, OpenMpi.Transport.TCP, row);
        OpenMpi shared = peer(engine, OpenMpi.Transport.SHARED_MEMORY, row)) {
      for (int round = 0; round < rounds; round++) {
        boolean checkedFirst = round % 2 == 0;
        (checkedFirst ? checked : unchecked).add(micros(engine, row, checkedFirst));
        if (tcp != null && shared != null) {
          tcpMicros.add(tcp.micros());
          sharedMicros.add(shared.micros());
        }
        (checkedFirst ? unchecked : checked).add(micros(engine, row, !checkedFirst));
      }
      if (tcp != null && shared != null) {
        System.out.printf("%s, microseconds a call%n", row.name);
        System.out.printf("  Dovetail with checksums %s, without %s%n", checked, unchecked);
        print(tcp, tcpMicros, checked, unchecked);
        print(shared, sharedMicros, checked, unchecked);
      }
    }
  }

  /** Open MPI moves each pair's bytes as one message, however many chunks Dovetail has. */
  private static @Nullable OpenMpi peer(Engine engine, OpenMpi.Transport transport, Row row)
      throws IOException, InterruptedException {
    return engine.rank() == 0
        ? new OpenMpi(transport, row.ranks, row.bytes * row.chunks, row.calls)
        : null;
  }

  private static void print(OpenMpi peer, Samples micros, Samples checked, Samples unchecked) {
    System.out.printf("  %s: %s%n", peer, micros);
    System.out.printf(
        "    speed ratio with checksums %s, without %s%n",
        micros.over(checked), micros.over(unchecked));
  }

  /** As in Open MPI's program, a quarter as many calls come first and are not timed. */
  private static double micros(Engine engine, Row row, boolean checksums)
      throws InterruptedException {
    engine.reset(Options.builder().checksums(checksums).build());
    int chunks = row.chunks * (row.ranks - 1);
    Traffic.shuffles(engine, row.calls / 4, row.ranks, chunks, row.bytes);
    return Traffic.shuffles(engine, row.calls, row.ranks, chunks, row.bytes) * 1e6 / row.calls;
  }
}
