package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.TextFile;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.HostedMonitor;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dovetail profile}. */
@Command(
    name = "profile",
    description = {
      "Run a program as N ranks and leave its whole profile.",
      "The program needs no change: it only has to use the library."
    },
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail profile -n 4 --out profile -- java -cp app.jar com.example.App",
      "  dovetail profile -n 2 --out profile --inputs list.txt --repeat 3 \\",
      "      --cleanup 'rm -rf scratch' -- dovetail exchange {input}",
      "  dovetail profile -n 8 --out profile --launcher mpirun -- java -jar app.jar"
    })
public final class ProfileCommand implements Callable<Integer> {
  private static final String PLACEHOLDER = "{input}";

  @Spec private CommandSpec spec = CommandSpec.create();

  @Mixin private UserProgram program = new UserProgram();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder for index.html and one folder a run.")
  private Path out = Path.of("");

  @Option(
      names = "--inputs",
      paramLabel = "LIST",
      description = "A file of one input a line. Each replaces {input} in COMMAND.")
  private @Nullable Path inputList;

  @Option(
      names = "--repeat",
      paramLabel = "K",
      converter = Units.Positive.class,
      description = "Runs for each input (default 1).")
  private int repeat = 1;

  @Option(
      names = "--cleanup",
      paramLabel = "CMD",
      description = "A shell command to run after every run, a failed one too.")
  private @Nullable String cleanup;

  @Option(
      names = "--launcher",
      paramLabel = "CMD",
      description = "Start the ranks through a job manager, such as \"srun -p big\".")
  private @Nullable String launcher;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> inputs = inputs();
    if (launcher == null) {
      inputs.forEach(input -> program.requireRunnable(commandFor(input)));
    } else if (launcher.isBlank()) {
      throw new BadInput("--launcher is empty");
    }
    // Refused later, a bad one would leave a folder that blocks the next try.
    program.rendezvous = Launch.chosen(program.rendezvous);
    boolean succeeded = true;
    try (ShutdownSignal signal = ShutdownSignal.watch();
        HostedMonitor monitor = program.monitor.start(spec.commandLine().getErr())) {
      ProfileFolder folder = new ProfileFolder(out, (long) inputs.size() * repeat, program.ranks);
      for (String input : inputs) {
        for (int time = 0; time < repeat && !signal.happened(); time++) {
          try {
            succeeded &= profile(input, folder, monitor, signal);
          } finally {
            succeeded &= cleanUp();
          }
        }
      }
      PrintWriter results = spec.commandLine().getOut();
      results.println("The profile is in " + folder.index());
      results.flush();
      signal.sleep(program.monitor.linger);
    }
    return succeeded ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private List<String> inputs() {
    boolean used = program.command.stream().anyMatch(word -> word.contains(PLACEHOLDER));
    if (inputList == null) {
      if (used) {
        throw new BadInput("COMMAND has " + PLACEHOLDER + ", but --inputs is missing");
      }
      return List.of("");
    }
    if (!used) {
      throw new BadInput("--inputs is given, but COMMAND has no " + PLACEHOLDER);
    }
    List<String> inputs =
        TextFile.lines(inputList).stream()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    if (inputs.isEmpty()) {
      throw new BadInput(inputList + " lists no input");
    }
    return inputs;
  }

  private List<String> commandFor(String input) {
    return program.command.stream().map(word -> word.replace(PLACEHOLDER, input)).toList();
  }

  private boolean profile(
      String input, ProfileFolder folder, HostedMonitor monitor, ShutdownSignal signal)
      throws IOException, InterruptedException {
    Path run = folder.nextRun();
    Map<String, String> variables = new HashMap<>(monitor.variables());
    variables.put("DOVETAIL_PROFILE_DIR", run.toAbsolutePath().toString());
    Optional<ProcessSet.FailedProcess> failed;
    try (Launch launch = new Launch(rendezvousFor(run))) {
      failed =
          launcher == null
              ? program.runAsRanks(commandFor(input), launch, variables, signal)
              : program.runThrough(launcher, commandFor(input), launch, variables, signal);
      failed.ifPresent(process -> monitor.fail(launch, process.failure()));
    }
    Optional<Failure> failure =
        signal.happened()
            ? Optional.of(ShutdownSignal.INTERRUPTED)
            : failed.map(ProcessSet.FailedProcess::failure);
    int status = failed.map(ProcessSet.FailedProcess::status).orElse(failure.isPresent() ? 1 : 0);
    String label = input.isEmpty() ? String.join(" ", program.command) : input;
    return folder.finishRun(run, label, status, failure, spec.commandLine());
  }

  /** Ranks on other machines cannot see our temporary folder, but must see the profile's. */
  private @Nullable String rendezvousFor(Path run) {
    return launcher != null && "".equals(program.rendezvous) ? run.toString() : program.rendezvous;
  }

  private boolean cleanUp() throws IOException, InterruptedException {
    if (cleanup == null) {
      return true;
    }
    int status = new ProcessBuilder("/bin/sh", "-c", cleanup).inheritIO().start().waitFor();
    if (status != 0) {
      ErrorText.print(spec.commandLine().getErr(), "--cleanup exited with status " + status);
    }
    return status == 0;
  }
}
