package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.MonitorOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that every engine-backed command mixes in, and the way to run its {@link Job}. */
public final class JobOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "N",
      converter = Units.Positive.class,
      description = "Rank processes to start (default 2).")
  @Nullable Integer ranks;

  @Option(names = "--in-process", description = "The ranks share one JVM, still over TCP.")
  boolean inProcess;

  @Option(
      names = "--resets",
      paramLabel = "K",
      converter = Units.Count.class,
      description = "Do the job K + 1 times, with an engine reset between.")
  int resets;

  @Option(
      names = "--memory-limit",
      paramLabel = "S",
      description = "Off-heap budget of each rank (default: its share of half the memory).")
  @Nullable Long memoryLimit;

  @Option(
      names = "--spill-dir",
      paramLabel = "DIR",
      description = "Where ranks spill (default: the temporary folder).")
  @Nullable Path spillDirectory;

  @Option(
      names = "--timeout",
      paramLabel = "D",
      description = "Fail when an operation makes no progress for this long (default 10min).")
  @Nullable Duration timeout;

  @Option(
      names = "--rendezvous",
      paramLabel = "DIR|URL",
      description = "Where ranks find each other: a folder or redis://HOST:PORT.")
  @Nullable String rendezvous;

  @Option(
      names = "--metrics-port",
      paramLabel = "P",
      converter = Units.Port.class,
      description = "Rank r serves /metrics, /audit and a live profile on port P + r.")
  @Nullable Integer metricsPort;

  @Option(
      names = "--metrics-host",
      paramLabel = "H",
      description = "The address of those ports (default: loopback).")
  @Nullable String metricsHost;

  @Mixin MonitorOptions monitor = new MonitorOptions();

  @Option(
      names = "--pushgateway",
      paramLabel = "URL",
      description = "Each rank pushes its metrics to this Pushgateway when it ends.")
  @Nullable URI pushgateway;

  @Option(names = "--no-statistics", description = "Record nothing, to measure the cost.")
  boolean noStatistics;

  @Option(names = "--no-checksums", description = "Skip checksums, to measure their cost.")
  boolean noChecksums;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Write the run document, also when the run fails.")
  @Nullable Path json;

  /** Refuses a run document that would replace one of the job's inputs. */
  public void requireNotOverwritten(List<Path> inputs) throws IOException {
    if (json == null || !Files.exists(json)) {
      return;
    }
    for (Path input : inputs) {
      if (Files.isSameFile(input, json)) {
        throw new BadInput("--json: " + json + " is an input, and would be overwritten");
      }
    }
  }

  /** Runs the job in the way that the options and the environment ask, and returns the status. */
  public int execute(Job job) throws IOException, InterruptedException {
    ConsoleLog.install();
    Path launcherFolder = RankJvm.launcherFolder();
    if (launcherFolder != null) {
      return new LaunchedRank(job, this, launcherFolder).run();
    }
    Membership membership = Membership.toJoin(System.getenv(), ranks, inProcess);
    return membership != null
        ? new JoinedRank(job, this, membership).run()
        : new LocalLauncher(job, this).run();
  }
}
