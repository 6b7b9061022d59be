package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.launch.Folders;
import dev.dovetail.prometheus.Pushgateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Refuses, before any engine starts, the shared options that would fail the run later. */
final class Preflight {
  private static final int DEFAULT_RANKS = 2;
  private static final int LAST_PORT = 65_535;

  private Preflight() {}

  /** Returns the rank count, given the one that the options or a job manager ask for. */
  static int ranks(Job job, @Nullable Integer asked) throws IOException {
    int ranks = job.ranks().orElse(asked == null ? DEFAULT_RANKS : asked);
    if (asked != null && asked != ranks) {
      throw new BadInput(
          "the input is for %d ranks, but %d were asked for".formatted(ranks, asked));
    }
    return ranks;
  }

  static void check(JobOptions options, int ranks, boolean writesDocument) {
    if (options.metricsPort == null && options.metricsHost != null) {
      throw new BadInput("--metrics-host needs --metrics-port");
    }
    if (options.metricsPort != null && options.metricsPort + ranks - 1 > LAST_PORT) {
      throw new BadInput(
          "--metrics-port %d leaves no room for %d ranks: ports end at %d"
              .formatted(options.metricsPort, ranks, LAST_PORT));
    }
    if (options.pushgateway != null) {
      try {
        var unused = Pushgateway.to(options.pushgateway, RankMetrics.PUSH_JOB);
      } catch (IllegalArgumentException e) {
        throw new BadInput("--pushgateway: " + ErrorText.describe(e), e);
      }
    }
    if (options.spillDirectory != null) {
      Folders.requireWritable("--spill-dir", options.spillDirectory);
    }
    if (options.json != null && writesDocument) {
      requireWritableFile(options.json);
    }
  }

  private static void requireWritableFile(Path file) {
    Path folder = file.toAbsolutePath().getParent();
    // The document is renamed into place, which would replace a device or a pipe.
    if (folder == null || (Files.exists(file) && !Files.isRegularFile(file))) {
      throw new BadInput("--json: " + file + " is not a plain file");
    }
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new BadInput("--json: " + folder + " is not a folder that you can write to");
    }
  }
}
