package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code dovetail run}. */
@Command(
    name = "run",
    description = {
      "Start a program as N ranks on this machine.",
      "Each output line carries its rank, and the first failure ends the rest."
    },
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    footerHeading = "%nExample:%n",
    footer = "  dovetail run -n 4 -- java -cp app.jar com.example.App")
public final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-n", "--ranks"},
      required = true,
      paramLabel = "N",
      converter = Units.Positive.class,
      description = "How many ranks to start.")
  private int ranks;

  @Option(
      names = "--rendezvous",
      paramLabel = "DIR|URL",
      description = "Where ranks find each other: a folder or redis://HOST:PORT.")
  private @Nullable String rendezvous;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The program and its arguments, which pass through untouched.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Launch.requireLocal(ranks);
    UserProgram.requireRunnable(command);
    try (ShutdownSignal signal = ShutdownSignal.watch();
        Launch launch = new Launch(rendezvous)) {
      Optional<String> failure =
          ProcessSet.run(
                  UserProgram.asRanks(command, ranks, launch, Map.of()), ranks, launch, signal)
              .map(ProcessSet.FailedProcess::text)
              .or(() -> signal.happened() ? Optional.of("interrupted") : Optional.empty());
      failure.ifPresent(text -> ErrorText.print(spec.commandLine().getErr(), text));
      return failure.isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
  }
}
