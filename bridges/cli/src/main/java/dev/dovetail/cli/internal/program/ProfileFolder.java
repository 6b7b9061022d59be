package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.launch.Folders;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.page.ChromeTrace;
import dev.dovetail.profile.page.RunIndex;
import dev.dovetail.profile.page.RunPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The output of {@code profile}. Its index is rewritten after every run, so it is always whole. */
final class ProfileFolder {
  private static final String PAGE = "index.html";

  private final Path root;
  private final int digits;
  private final int ranks;
  private final List<RunIndex.Entry> entries = new ArrayList<>();

  ProfileFolder(Path root, long runs, int ranks) throws IOException {
    this.root = root;
    this.digits = Math.max(3, Long.toString(runs).length());
    this.ranks = ranks;
    Folders.requireWritable("--out", root);
    try (Stream<Path> present = Files.list(root)) {
      if (present.findAny().isPresent()) {
        throw new BadInput("--out: " + root + " is not empty; name a new folder, or remove it");
      }
    }
  }

  Path index() {
    return root.resolve(PAGE);
  }

  Path nextRun() throws IOException {
    String number = Integer.toString(entries.size() + 1);
    return Files.createDirectory(
        root.resolve("run-" + "0".repeat(digits - number.length()) + number));
  }

  /**
   * Merges the dumps in a run's folder, renders them and prints the verdict.
   *
   * @param seen why the run failed, as far as its processes' exits tell
   * @return whether the run succeeded and left a profile
   */
  boolean finishRun(Path run, String label, int status, Optional<Failure> seen, CommandLine console)
      throws IOException {
    String name = run.getFileName().toString();
    RunReport report;
    try {
      report = RunReport.read(run);
    } catch (IOException e) {
      String text =
          "no profile was left: does COMMAND start an Engine from the environment, and close it? ("
              + ErrorText.describe(e)
              + ")";
      Failure failure = seen.orElse(new Failure(Failure.Kind.CLOSED, OptionalInt.empty(), text));
      report = RunReport.of(List.of()).withError(failure);
    }
    // The ranks' reports name the rank that failed first; the order of their exits may not.
    if (seen.isPresent()
        && (report.error().isEmpty() || seen.get().kind() == Failure.Kind.CANCELLED)) {
      report = report.withError(seen.get());
    }
    RunDocument.write(report, run.resolve("run.json"));
    boolean profiled = !report.ranks().isEmpty();
    if (profiled) {
      RunPage.write(report, name + ": " + label, run.resolve(PAGE));
      ChromeTrace.write(report, run.resolve("trace.json"));
    }
    entries.add(new RunIndex.Entry(name + "/" + PAGE, label, status, profiled ? report : null));
    RunIndex.write(entries, index());
    if (status != 0 || !profiled) {
      ErrorText.print(console.getErr(), name + " failed: " + report.error().orElseThrow().text());
      return false;
    }
    DumpFiles.leftOut(run, report.ranks().size())
        .ifPresent(warning -> ErrorText.print(console.getErr(), warning));
    if (report.ranks().size() != ranks) {
      ErrorText.print(
          console.getErr(),
          "%s has the profiles of %d ranks, not %d".formatted(name, report.ranks().size(), ranks));
    }
    console.getOut().println(name + ": " + report.verdict().strip());
    console.getOut().flush();
    return true;
  }
}
