package dev.dovetail.cli;

import dev.dovetail.cli.internal.exchange.ExchangeCommand;
import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.cli.internal.monitor.MonitorCommand;
import dev.dovetail.cli.internal.program.ProfileCommand;
import dev.dovetail.cli.internal.program.RunCommand;
import dev.dovetail.cli.internal.report.ReportCommand;
import dev.dovetail.cli.internal.shuffle.ShuffleCommand;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code dovetail} command. It takes over the calling thread, and ends the process. */
@Command(
    name = "dovetail",
    description = "Shuffles data across ranks, and says where the time went.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail shuffle tpch:lineitem:0.1 --key l_orderkey --ranks 4",
      "  dovetail exchange --ranks 4 --size 1MiB --calls 100",
      "  dovetail run -n 4 -- java -cp app.jar com.example.App",
      "  dovetail profile -n 4 --out profile -- java -cp app.jar com.example.App",
      "",
      "'dovetail COMMAND --help' lists a command's options.",
      "Exit status: 0 success, 1 the run failed, 2 bad usage or bad input."
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          ShuffleCommand.class,
          ExchangeCommand.class,
          RunCommand.class,
          ProfileCommand.class,
          MonitorCommand.class,
          ReportCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print the version.")
  boolean version;

  private Main() {}

  /** Runs the command and exits with its status. */
  public static void main(String[] arguments) {
    System.getProperties()
        .putIfAbsent("java.util.logging.SimpleFormatter.format", "dovetail: %5$s%n");
    String[] words = withHelpAsOption(arguments);
    CommandLine command = commandLine(words);
    int status;
    try {
      status = command.execute(words);
    } catch (OutOfMemoryError e) {
      // picocli hands only exceptions to the handler.
      status = failed(e, command);
    }
    ShutdownSignal.exitUnlessSignalled(status);
  }

  /** Reads {@code help [COMMAND]} as {@code [COMMAND] --help}. */
  private static String[] withHelpAsOption(String[] arguments) {
    if (arguments.length == 0 || !arguments[0].equals("help")) {
      return arguments;
    }
    return arguments.length == 1 ? new String[] {"--help"} : new String[] {arguments[1], "--help"};
  }

  static CommandLine commandLine(String... arguments) {
    CommandLine main = new CommandLine(new Main());
    // Every rank starts here too, and reading a command's annotations takes time.
    String asked = arguments.length == 0 ? "" : arguments[0];
    boolean known = COMMANDS.stream().anyMatch(type -> name(type).equals(asked));
    for (Class<?> type : COMMANDS) {
      if (!known || name(type).equals(asked)) {
        boolean startsProgram = type == RunCommand.class || type == ProfileCommand.class;
        main.addSubcommand(new CommandLine(type).setStopAtPositional(startsProgram));
      }
    }
    Units.register(main);
    String version = Main.class.getPackage().getImplementationVersion();
    main.getCommandSpec()
        .version("dovetail " + Objects.requireNonNullElse(version, "(not packaged)"));
    main.setExpandAtFiles(false)
        .setParameterExceptionHandler((problem, all) -> badUsage(problem))
        .setExecutionExceptionHandler((problem, command, parsed) -> failed(problem, command));
    return main;
  }

  private static String name(Class<?> command) {
    return command.getAnnotation(Command.class).name();
  }

  private static int badUsage(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    PrintWriter err = command.getErr();
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    String hint = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
    if (problem instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      hint = "did you mean " + unmatched.getSuggestions().get(0) + "? Or " + hint;
    }
    ErrorText.print(err, problem.getMessage() + " (" + hint + ")");
    return ExitCode.USAGE;
  }

  private static int failed(Throwable problem, CommandLine command) {
    ErrorText.traceIfAsked(problem);
    ErrorText.print(command.getErr(), ErrorText.describe(problem));
    return BadInput.matches(problem) ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }
}
