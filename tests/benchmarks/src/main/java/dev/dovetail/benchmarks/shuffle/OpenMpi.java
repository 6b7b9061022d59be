package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code MPI_Alltoallv} a call over one transport, with the quickest of several settings. */
final class OpenMpi implements AutoCloseable {
  enum Transport {
    TCP,
    /** Open MPI's default between ranks of one host. */
    SHARED_MEMORY
  }

  private static final Pattern SECONDS = Pattern.compile("\"seconds\"\\s*:\\s*([0-9.eE+-]+)");
  private static final String MPIRUN =
      "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca oob_tcp_if_include lo";
  private static final String TCP = " --mca btl tcp,self --mca btl_tcp_if_include lo";
  private static final String SHARED_MEMORY = " --mca btl vader,self";
  private static final String TWO_COPIES = " --mca btl_vader_single_copy_mechanism none";

  private static final String YIELD = "--mca mpi_yield_when_idle 1";
  private static final String SPIN = "--mca mpi_yield_when_idle 0 --bind-to core";
  private static final String EAGER =
      " --mca btl_tcp_eager_limit 2097152 --mca btl_tcp_rndv_eager_limit 2097152"
          + " --mca btl_tcp_max_send_size 2097152";
  private static final String PAIRWISE =
      " --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_alltoallv_algorithm 2";

  /** The size that Dovetail sets within one host. */
  private static final String SEND_BUFFER = " --mca btl_tcp_sndbuf 524288";

  private static final int TRIALS = 3;

  private final Path program;
  private final String arguments;
  private final int ranks;
  private final int calls;
  private String settings = YIELD;

  /** Compiles the program, and tries the settings. */
  OpenMpi(Transport transport, int ranks, int bytes, int calls)
      throws IOException, InterruptedException {
    this.ranks = ranks;
    this.calls = calls;
    arguments = "%d %d %d".formatted(bytes, calls / 4, calls);
    program = Files.createTempFile("dovetail-benchmark-", "");
    String source = "tests/benchmarks/src/main/c/exchange.c";
    Programs.output(List.of("mpicc", "-O2", "-o", program.toString(), source));

    String waiting = ranks <= Runtime.getRuntime().availableProcessors() ? SPIN : YIELD;
    List<String> candidates = new ArrayList<>();
    if (transport == Transport.SHARED_MEMORY) {
      candidates.addAll(
          List.of(SHARED_MEMORY, SHARED_MEMORY + TWO_COPIES, SHARED_MEMORY + PAIRWISE));
    } else {
      for (String protocol : List.of("", EAGER, PAIRWISE)) {
        candidates.addAll(List.of(TCP + protocol, TCP + protocol + SEND_BUFFER));
      }
    }
    double least = Double.MAX_VALUE;
    for (int trial = 0; trial < TRIALS; trial++) {
      for (String candidate : candidates) {
        double micros = micros(waiting + candidate);
        if (micros < least) {
          least = micros;
          settings = waiting + candidate;
        }
      }
    }
  }

  /** Runs a job, and returns the microseconds of a call. */
  double micros() throws IOException, InterruptedException {
    return micros(settings);
  }

  @Override
  public void close() throws IOException {
    Files.delete(program);
  }

  @Override
  public String toString() {
    return "Open MPI with " + settings;
  }

  /** Finds the time in the program's output, or in a run document. */
  static double seconds(String text) throws IOException {
    Matcher first = SECONDS.matcher(text);
    if (!first.find()) {
      throw new IOException("no time in: " + text);
    }
    return Double.parseDouble(first.group(1));
  }

  static List<String> words(String line) {
    return new ArrayList<>(List.of(line.split(" ", -1)));
  }

  private double micros(String flags) throws IOException, InterruptedException {
    List<String> command = words("%s %s -n %d".formatted(MPIRUN, flags, ranks));
    command.add(program.toString());
    command.addAll(words(arguments));
    return seconds(Programs.output(command)) * 1e6 / calls;
  }
}
