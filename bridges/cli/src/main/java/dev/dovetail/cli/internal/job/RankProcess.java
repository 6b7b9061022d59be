package dev.dovetail.cli.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.launch.Launch;
import dev.dovetail.cli.internal.launch.Programs;
import dev.dovetail.profile.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's end of a rank process; {@link LaunchedRank} is the other, and has the protocol.
 */
final class RankProcess implements RankHandle {
  private final int rank;
  private final Process process;
  private final Path resultFile;
  private final AtomicBoolean heartbeat = new AtomicBoolean();
  private volatile long progress;
  private volatile @Nullable RankResult result;

  /** Starts the process, and a thread that listens to it. */
  RankProcess(
      int rank,
      List<String> command,
      Map<String, String> variables,
      Launch launch,
      Runnable onResult)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder.environment().putAll(variables);
    this.rank = rank;
    resultFile = RankResult.file(launch.folder(), rank);
    process = builder.start();
    launch.watchdog().watch(process.pid());
    Thread listener = new Thread(() -> listen(launch, onResult), "dovetail-rank-" + rank);
    listener.setDaemon(true);
    listener.start();
  }

  @Override
  public @Nullable RankResult result() {
    return result;
  }

  @Override
  public long progress() {
    return progress;
  }

  @Override
  public boolean pollHeartbeat() {
    return heartbeat.getAndSet(false);
  }

  @Override
  public void stop() {
    send(LaunchedRank.STOP);
  }

  @Override
  public void kill() {
    process.toHandle().destroyForcibly();
  }

  @Override
  public void release() {
    send(LaunchedRank.RELEASE);
  }

  @Override
  public boolean awaitEnd(Duration limit) throws InterruptedException {
    return process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void send(String command) {
    try {
      process.getOutputStream().write((command + "\n").getBytes(US_ASCII));
      process.getOutputStream().flush();
    } catch (IOException ignored) {
      // It has ended, which the listener reports.
    }
  }

  private void listen(Launch launch, Runnable onResult) {
    try (BufferedReader lines = process.inputReader()) {
      for (String line; (line = lines.readLine()) != null; ) {
        heartbeat.set(true);
        if (line.endsWith(LaunchedRank.DONE)) {
          result = RankResult.read(resultFile);
          onResult.run();
        } else if (line.startsWith(LaunchedRank.PROGRESS)) {
          progress = Long.parseLong(line.substring(LaunchedRank.PROGRESS.length()));
        } else {
          System.err.println("[" + rank + "] " + line);
        }
      }
      if (result == null) {
        result = lost(Programs.describeExit(process.onExit().join().exitValue()));
      }
    } catch (IOException | RuntimeException e) {
      if (result == null) {
        result = lost("left no readable result: " + ErrorText.describe(e));
      }
    }
    onResult.run();
    launch.watchdog().forget(process.onExit().join().pid());
  }

  private RankResult lost(String how) {
    return new RankResult(
        null, Failure.of(Failure.Kind.PEER_LOST, rank, "rank " + rank + " " + how), false);
  }
}
