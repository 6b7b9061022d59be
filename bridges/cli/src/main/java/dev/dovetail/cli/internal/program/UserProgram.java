package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.MonitorOptions;
import dev.dovetail.cli.internal.launch.Programs;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.cli.internal.program.ProcessSet.FailedProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that name a user's program, and the ways to run it as the ranks of a job. */
final class UserProgram {
  private static final Pattern TAKES_N =
      Pattern.compile("(\\S*/)?(mpirun|mpiexec(\\.\\w+)?|srun)(\\s.*)?");
  private static final Pattern HAS_N = Pattern.compile("\\s(--?np?|--ntasks)([\\s=]|[0-9])");

  @Option(
      names = {"-n", "--ranks"},
      required = true,
      paramLabel = "N",
      converter = Units.Positive.class,
      description = "How many ranks to start.")
  int ranks;

  @Option(
      names = "--rendezvous",
      paramLabel = "DIR|URL",
      description = "Where ranks find each other: a folder or redis://HOST:PORT.")
  @Nullable String rendezvous;

  @Mixin MonitorOptions monitor = new MonitorOptions();

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments, which pass through untouched.")
  List<String> command = new ArrayList<>();

  void requireRunnable(List<String> words) {
    Launch.requireLocal(ranks);
    if (!Programs.exists(words.get(0))) {
      throw new BadInput("cannot run \"" + words.get(0) + "\": there is no such executable");
    }
  }

  /** One process for each rank. Rank 0 reads our standard input. */
  Optional<FailedProcess> runAsRanks(
      List<String> words, Launch launch, Map<String, String> more, ShutdownSignal signal)
      throws IOException, InterruptedException {
    List<ChildProcess.Spec> specs = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Map<String, String> variables = new HashMap<>(launch.variables(rank, ranks));
      variables.putAll(more);
      specs.add(new ChildProcess.Spec(OptionalInt.of(rank), words, variables));
    }
    return ProcessSet.run(specs, ranks, launch, signal);
  }

  /** One job manager, which starts the ranks. The shell reads its words, but not the command's. */
  Optional<FailedProcess> runThrough(
      String launcher,
      List<String> words,
      Launch launch,
      Map<String, String> more,
      ShutdownSignal signal)
      throws IOException, InterruptedException {
    List<String> whole =
        new ArrayList<>(List.of("/bin/sh", "-c", withRanks(launcher, ranks) + " \"$@\"", "sh"));
    whole.addAll(words);
    Map<String, String> variables = new HashMap<>(launch.variables());
    variables.putAll(more);
    var spec = new ChildProcess.Spec(OptionalInt.empty(), whole, variables);
    return ProcessSet.run(List.of(spec), ranks, launch, signal);
  }

  /** Tells a job manager the rank count: at {@code {n}}, or by {@code -n} if it is a known one. */
  static String withRanks(String launcher, int ranks) {
    String line = launcher.strip();
    if (line.contains("{n}")) {
      return line.replace("{n}", Integer.toString(ranks));
    }
    return TAKES_N.matcher(line).matches() && !HAS_N.matcher(line).find()
        ? line + " -n " + ranks
        : line;
  }
}
