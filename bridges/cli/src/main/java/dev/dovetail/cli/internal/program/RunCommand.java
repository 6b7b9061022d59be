package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.launch.HostedMonitor;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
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

  @Mixin private UserProgram program = new UserProgram();

  @Override
  public Integer call() throws IOException, InterruptedException {
    program.requireRunnable(program.command);
    try (ShutdownSignal signal = ShutdownSignal.watch();
        HostedMonitor monitor = program.monitor.start(spec.commandLine().getErr());
        Launch launch = new Launch(program.rendezvous)) {
      Optional<Failure> failure =
          program
              .runAsRanks(program.command, launch, monitor.variables(), signal)
              .map(ProcessSet.FailedProcess::failure)
              .or(
                  () ->
                      signal.happened()
                          ? Optional.of(ShutdownSignal.INTERRUPTED)
                          : Optional.empty());
      failure.ifPresent(
          cause -> {
            ErrorText.print(spec.commandLine().getErr(), cause.text());
            monitor.fail(launch, cause);
          });
      signal.sleep(program.monitor.linger);
      return failure.isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
  }
}
