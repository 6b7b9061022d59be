package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import java.io.File;
import java.io.IOException;
import java.util.List;

/**
 * Times {@link ColdRank} in new JVMs without flags: against Open MPI after a short warm-up, and
 * from its first call against another release. Arguments: {@code [ROUNDS
 * [THAT_RELEASES_CLASS_PATH]]}.
 */
public final class ColdBenchmark {
  private static final String OWN = System.getProperty("java.class.path");
  private static final int CALLS = 2500;
  private static final int FIRST_CALLS = 200;

  private ColdBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 7;
    Samples first = new Samples();
    Samples start = new Samples();
    Samples otherFirst = new Samples();
    Samples otherStart = new Samples();
    for (int round = 0; round < rounds; round++) {
      timeFirstCalls(OWN, first, start);
      if (arguments.length > 1) {
        timeFirstCalls(arguments[1] + File.pathSeparator + OWN, otherFirst, otherStart);
      }
    }
    System.out.printf(
        "the first 200 shuffles of 1 KiB: %s ms, after a start of %s%n", first, start);
    if (arguments.length > 1) {
      System.out.printf(
          "  the other release: %s ms, after a start of %s; time ratio %s%n",
          otherFirst, otherStart, first.over(otherFirst));
    }
    try (OpenMpi peer = new OpenMpi(OpenMpi.Transport.TCP, 2, 1 << 20, 1000)) {
      Samples mpi = new Samples();
      Samples ours = new Samples();
      for (int round = 0; round < rounds; round++) {
        ours.add(OpenMpi.seconds(run(OWN, 1 << 20, CALLS, CALLS)) * 1e6 / CALLS);
        mpi.add(peer.micros());
      }
      System.out.printf(
          "1 MiB after 2,500 calls: %s microseconds, speed ratio %s%n", ours, mpi.over(ours));
      System.out.printf("  %s: %s%n", peer, mpi);
    }
  }

  private static void timeFirstCalls(String classPath, Samples calls, Samples start)
      throws IOException, InterruptedException {
    String output = run(classPath, 1024, 0, FIRST_CALLS);
    calls.add(1e3 * OpenMpi.seconds(output));
    start.add(
        1e3 * OpenMpi.seconds(output.replace("seconds", "calls").replace("start", "seconds")));
  }

  private static String run(String classPath, int bytes, int warmUp, int calls)
      throws IOException, InterruptedException {
    List<String> command = OpenMpi.words("./dovetail run -n 2 -- java -cp");
    command.addAll(
        List.of(classPath, ColdRank.class.getName(), "" + bytes, "" + warmUp, "" + calls));
    return Programs.output(command);
  }
}
