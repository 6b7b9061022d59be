package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.Programs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The ways to turn a user's command into the processes of a job. */
final class UserProgram {
  private static final Pattern TAKES_N =
      Pattern.compile("(\\S*/)?(mpirun|mpiexec(\\.\\w+)?|srun)(\\s.*)?");
  private static final Pattern HAS_N = Pattern.compile("\\s(--?np?|--ntasks)([\\s=]|[0-9])");

  private UserProgram() {}

  static void requireRunnable(List<String> command) {
    if (!Programs.exists(command.get(0))) {
      throw new BadInput("cannot run \"" + command.get(0) + "\": there is no such executable");
    }
  }

  /** One process for each rank. Rank 0 reads our standard input. */
  static List<ChildProcess.Spec> asRanks(
      List<String> command, int ranks, Launch launch, Map<String, String> more) {
    List<ChildProcess.Spec> specs = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Map<String, String> variables = new HashMap<>(launch.variables(rank, ranks));
      variables.putAll(more);
      specs.add(
          new ChildProcess.Spec("rank " + rank, "[" + rank + "] ", command, variables, rank == 0));
    }
    return specs;
  }

  /** One job manager, which starts the ranks. The shell reads its words, but not the command's. */
  static ChildProcess.Spec through(
      String launcher, List<String> command, int ranks, Launch launch, Map<String, String> more) {
    List<String> whole =
        new ArrayList<>(List.of("/bin/sh", "-c", withRanks(launcher, ranks) + " \"$@\"", "sh"));
    whole.addAll(command);
    Map<String, String> variables = new HashMap<>(launch.variables());
    variables.putAll(more);
    return new ChildProcess.Spec("the launcher", "", whole, variables, true);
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
