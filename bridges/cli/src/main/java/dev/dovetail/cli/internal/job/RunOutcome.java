package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * How a whole run ended.
 *
 * @param reports those of the ranks that survived
 * @param failure null on success
 */
record RunOutcome(List<RankReport> reports, @Nullable Failure failure, boolean badInput) {
  /** Commits the job's output if all went well; a commit that fails, fails the run. */
  RunOutcome committed(Job job, Plan plan) {
    if (failure != null) {
      return this;
    }
    try {
      job.commit(plan);
      return this;
    } catch (IOException | RuntimeException e) {
      ErrorText.traceIfAsked(e);
      Failure failed = new Failure(Failure.Kind.DISK, OptionalInt.empty(), ErrorText.describe(e));
      return new RunOutcome(reports, failed, BadInput.matches(e));
    }
  }

  /** Prints the report or the error, and writes the run document if one was asked for. */
  void publish(JobOptions options) throws IOException {
    RunReport run = run();
    if (failure == null) {
      PrintWriter out = options.spec.commandLine().getOut();
      out.print(ClosingReport.of(run));
      out.flush();
    }
    printError(options);
    if (options.json != null) {
      RunDocument.write(run, options.json);
    }
  }

  /** Prints the error, if there is one. */
  void printError(JobOptions options) {
    if (failure != null) {
      ErrorText.print(options.spec.commandLine().getErr(), errorLine(failure));
    }
  }

  RunReport run() {
    RunReport run = RunReport.of(reports);
    return failure == null ? run : run.withError(failure);
  }

  int status() {
    if (failure == null) {
      return ExitCode.OK;
    }
    return badInput ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  /** Puts the blamed rank before a text that does not name it. */
  String errorLine(Failure cause) {
    if (badInput || cause.rank().isEmpty()) {
      return cause.text();
    }
    String blamed = "rank " + cause.rank().getAsInt();
    boolean named = Pattern.compile(blamed + "(?![0-9])").matcher(cause.text()).find();
    return named ? cause.text() : blamed + ": " + cause.text();
  }
}
