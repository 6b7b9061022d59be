package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The processes of one run of a user's program. The first failure ends the rest. */
final class ProcessSet {
  // Ranks that use the engine fail by themselves, and write their dumps as they do.
  private static final Duration FAILURE_GRACE = Duration.ofSeconds(2);
  private static final Duration SIGNAL_GRACE = Duration.ofSeconds(5);
  private static final long TICK_MILLIS = 50;

  private final List<ChildProcess> started = new ArrayList<>();
  private final List<ChildProcess> running = new ArrayList<>();
  private final BlockingQueue<ChildProcess> ended = new LinkedBlockingQueue<>();
  private Optional<FailedProcess> first = Optional.empty();

  /** The process that failed first. */
  record FailedProcess(int status, Failure failure) {}

  private ProcessSet() {}

  /** Runs a job's processes until all have ended, and returns the first that failed by itself. */
  static Optional<FailedProcess> run(
      List<ChildProcess.Spec> specs, int ranks, Launch launch, ShutdownSignal signal)
      throws IOException, InterruptedException {
    ProcessSet processes = new ProcessSet();
    try {
      for (ChildProcess.Spec spec : specs) {
        processes.add(new ChildProcess(spec, launch.watchdog()));
      }
      processes.collectUntil(() -> processes.first.isPresent() || signal.happened());
      Optional<FailedProcess> failed = processes.first;
      processes.collectFor(signal.happened() ? Duration.ZERO : FAILURE_GRACE);
      return failed;
    } finally {
      processes.end();
      if (processes.first.isPresent()) {
        String spill = System.getenv().getOrDefault("DOVETAIL_SPILL_DIR", "");
        launch.cleanUp(
            ranks, Path.of(spill.isBlank() ? System.getProperty("java.io.tmpdir") : spill));
      }
    }
  }

  private void add(ChildProcess child) {
    started.add(child);
    running.add(child);
    var unused = child.process.onExit().thenRun(() -> ended.add(child));
  }

  private void end() throws IOException, InterruptedException {
    for (ChildProcess child : running) {
      child.terminate();
    }
    collectFor(SIGNAL_GRACE);
    for (ChildProcess child : running) {
      child.kill();
    }
    collectFor(SIGNAL_GRACE);
    for (ChildProcess child : started) {
      child.awaitOutput();
    }
  }

  private void collectFor(Duration time) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + time.toNanos();
    collectUntil(() -> System.nanoTime() - deadline >= 0);
  }

  private void collectUntil(BooleanSupplier enough) throws IOException, InterruptedException {
    while (!running.isEmpty() && !enough.getAsBoolean()) {
      ChildProcess child = ended.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
      if (child == null) {
        continue;
      }
      running.remove(child);
      int status = child.process.exitValue();
      if (status != 0 && first.isEmpty()) {
        first = Optional.of(new FailedProcess(status, child.exitAsFailure()));
      }
      child.cleanUp();
    }
  }
}
