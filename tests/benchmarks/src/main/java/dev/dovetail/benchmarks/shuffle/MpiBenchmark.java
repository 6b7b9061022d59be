package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.stats.Statistics;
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
        try (Engine tcp = Traffic.join(Options.builder());
            Engine shared =
                Engine.builder()
                    .fromEnvironment()
                    .jobId("shared")
                    .options(Options.builder().sharedMemory(true).build())
                    .statistics(Statistics.create())
                    .start()) {
          race(tcp, shared, row, rounds);
        }
      } else {
        Programs.ranks(row.ranks, Traffic.JVM, MpiBenchmark.class, "" + rounds, "" + number);
      }
    }
  }

  private static void race(Engine engine, Engine rings, Row row, int rounds)
      throws IOException, InterruptedException {
    for (int lap = 0; lap < row.warmLaps; lap++) {
      micros(lap % 3 == 2 ? rings : engine, row, lap % 3 != 1);
    }
    Samples checked = new Samples();
    Samples unchecked = new Samples();
    Samples inRings = new Samples();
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
        inRings.add(micros(rings, row, true));
      }
      if (tcp != null && shared != null) {
        System.out.printf("%s, microseconds a call%n", row.name);
        System.out.printf("  Dovetail over TCP %s, without checksums %s%n", checked, unchecked);
        System.out.printf("  %s: %s%n", tcp, tcpMicros);
        System.out.printf(
            "    speed ratio %s, without checksums %s%n",
            tcpMicros.over(checked), tcpMicros.over(unchecked));
        System.out.printf("  Dovetail over shared memory %s%n", inRings);
        System.out.printf("  %s: %s%n", shared, sharedMicros);
        System.out.printf("    speed ratio %s%n", sharedMicros.over(inRings));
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

  /** As in Open MPI's program, a quarter as many calls come first and are not timed. */
  private static double micros(Engine engine, Row row, boolean checksums)
      throws InterruptedException {
    engine.reset(Options.builder().checksums(checksums).build());
    int chunks = row.chunks * (row.ranks - 1);
    Traffic.Reader reader = new Traffic.Reader();
    Traffic.shuffles(engine, row.calls / 4, row.ranks, chunks, row.bytes, reader);
    return Traffic.shuffles(engine, row.calls, row.ranks, chunks, row.bytes, reader)
        * 1e6
        / row.calls;
  }
}
