package dev.dovetail.cli.internal.report;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.report.SavedResults.Run;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.page.ChromeTrace;
import dev.dovetail.profile.page.RunIndex;
import dev.dovetail.profile.page.RunPage;
import dev.dovetail.sparklog.internal.output.SparkDocument;
import dev.dovetail.sparklog.internal.output.SparkPage;
import dev.dovetail.sparklog.internal.output.SparkText;
import dev.dovetail.sparklog.internal.output.SparkTrace;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.stats.ClusterReport;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints or renders saved results. A saved run that failed is no failure of this command. */
@Command(
    name = "report",
    description = "Print or render saved results, a Spark event log, or a monitor's job.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail report run.json --statistics",
      "  dovetail report eventlog_v2_app-20260105-0001 --html page.html",
      "  dovetail report http://127.0.0.1:9500 --json run.json",
      "  dovetail report profile/run-001 --html page.html --trace trace.json"
    })
public final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(
      arity = "1..*",
      paramLabel = "SOURCE",
      description =
          "A run document, a rank's report (.dvt), a snapshot, a folder from 'profile',"
              + " DOVETAIL_PROFILE_DIR or a failed job, a Spark event log, or a monitor's URL.")
  private List<String> sources = new ArrayList<>();

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Write the run's page. For several runs, an index, with their pages beside it.")
  private @Nullable Path html;

  @Option(names = "--trace", paramLabel = "OUT", description = "Write a trace for Perfetto.")
  private @Nullable Path trace;

  @Option(
      names = "--json",
      paramLabel = "OUT",
      description = "Write the run document, or the Spark document.")
  private @Nullable Path json;

  @Option(names = "--statistics", description = "Also print the window's statistics.")
  private boolean statistics;

  @Option(names = "--flight", description = "Also print each rank's latest operations.")
  private boolean flight;

  @Override
  public Integer call() throws IOException {
    try {
      report();
    } catch (OutOfMemoryError e) {
      throw new BadInput(
          "the input is too large for a heap of %s; raise it with -Xmx in DOVETAIL_JAVA_OPTS"
              .formatted(Sizes.format(Runtime.getRuntime().maxMemory())),
          e);
    }
    return 0;
  }

  private void report() throws IOException {
    var command = spec.commandLine();
    MonitorReader monitor =
        sources.stream()
            .flatMap(source -> MonitorReader.of(source).stream())
            .findAny()
            .orElse(null);
    if (monitor != null && sources.size() > 1) {
      throw new BadInput("a monitor's URL must be the only source");
    }
    String live = monitor == null ? null : monitor.text();
    if (live != null && html == null && trace == null && json == null && !statistics && !flight) {
      command.getOut().println(live);
      command.getOut().flush();
      return;
    }
    SavedResults results =
        monitor == null
            ? SavedResults.read(sources.stream().map(Path::of).toList())
            : SavedResults.of(new Run(sources.get(0), monitor.run()));
    checkOutputs(results);
    if (!results.applications.isEmpty()) {
      reportSpark(results.applications.get(0));
      return;
    }
    results.warnings.forEach(warning -> ErrorText.print(command.getErr(), warning));
    print(results, live, command.getOut());
    List<Run> runs = results.runs;
    if (html != null) {
      writePages(runs, html);
    }
    if (trace != null) {
      ChromeTrace.write(runs.get(0).report(), trace);
    }
    if (json != null) {
      RunDocument.write(runs.get(0).report(), json);
    }
  }

  private void reportSpark(SparkReport report) throws IOException {
    if (sources.size() > 1) {
      throw new BadInput(
          "a Spark event log must be the only source; for a rolling log, name its folder");
    }
    if (statistics || flight) {
      throw new BadInput("a Spark event log has nothing for --statistics or --flight");
    }
    PrintWriter out = spec.commandLine().getOut();
    out.println(SparkText.of(report));
    out.flush();
    if (html != null) {
      AtomicFile.write(html, SparkPage.html(report));
    }
    if (trace != null) {
      AtomicFile.write(trace, text -> SparkTrace.write(report, text));
    }
    if (json != null) {
      AtomicFile.write(json, text -> SparkDocument.write(report, text));
    }
  }

  private void checkOutputs(SavedResults results) throws IOException {
    List<Path> outputs = Stream.of(html, trace, json).filter(Objects::nonNull).toList();
    int runs = results.runs.size() + results.applications.size();
    if (runs == 0 && !outputs.isEmpty()) {
      throw new BadInput("a snapshot can only be printed; --html, --trace and --json need a run");
    }
    if (runs > 1 && (trace != null || json != null)) {
      throw new BadInput("--trace and --json take one run, and the input holds " + runs);
    }
    if (outputs.stream().map(p -> p.toAbsolutePath().normalize()).distinct().count()
        < outputs.size()) {
      throw new BadInput("--html, --trace and --json need different files");
    }
    for (Path output : outputs) {
      if (Files.isDirectory(output)) {
        throw new BadInput(output + " is a folder; name a file in it");
      }
      for (Path input : results.filesRead) {
        if (Files.exists(output) && Files.isSameFile(input, output)) {
          throw new BadInput(output + " is an input, and would be overwritten");
        }
      }
    }
  }

  private void print(SavedResults results, @Nullable String live, PrintWriter out) {
    List<String> parts = new ArrayList<>();
    if (!results.snapshots.isEmpty()) {
      parts.add(statistics(results.snapshots));
    }
    for (Run run : results.runs) {
      RunReport report = run.report();
      if (results.runs.size() > 1) {
        parts.add("== " + Wording.printable(run.source()));
      }
      if (statistics && !report.ranks().isEmpty()) {
        parts.add(statistics(report));
      }
      if (flight) {
        parts.add(report.flightReport());
      }
      parts.add(live != null ? live : report.report());
    }
    out.println(String.join("\n\n", parts.stream().map(String::stripTrailing).toList()));
    out.flush();
  }

  /** A cluster report numbers ranks by position, so with gaps it would name the wrong ones. */
  private static String statistics(RunReport run) {
    if (run.missingRanks().isEmpty()) {
      return statistics(run.ranks().stream().map(RankReport::window).toList());
    }
    return run.ranks().stream()
        .map(rank -> "Rank " + rank.rank() + ":\n" + rank.window().report())
        .collect(Collectors.joining("\n"));
  }

  private static String statistics(List<Snapshot> snapshots) {
    try {
      return snapshots.size() == 1
          ? snapshots.get(0).report()
          : ClusterReport.of(snapshots).report();
    } catch (IllegalArgumentException e) {
      throw new BadInput("the snapshots cannot be merged: " + e.getMessage(), e);
    }
  }

  private static void writePages(List<Run> runs, Path out) throws IOException {
    if (runs.size() == 1) {
      RunPage.write(runs.get(0).report(), runs.get(0).source(), out);
      return;
    }
    String stem = String.valueOf(out.getFileName()).replaceFirst("\\.html?$", "");
    List<RunIndex.Entry> entries = new ArrayList<>();
    for (Run run : runs) {
      String page = String.format(Locale.ROOT, "%s-%03d.html", stem, entries.size() + 1);
      RunPage.write(run.report(), run.source(), out.resolveSibling(page));
      entries.add(new RunIndex.Entry(page, run.source(), 0, run.report()));
    }
    RunIndex.write(entries, out);
  }
}
