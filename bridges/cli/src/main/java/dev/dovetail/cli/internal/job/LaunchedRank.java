package dev.dovetail.cli.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.engine.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.ExitCode;

/**
 * A rank process of our own launcher.
 *
 * <pre>
 * stdout  PROGRESS n   five times a second; silence means that the rank is frozen
 *         DONE         the result is in the launcher's folder
 * stdin   STOP         give up and report
 *         RELEASE      close the engine and exit
 *         end of file  the launcher is dead: give up, clean up in its place, and exit
 * </pre>
 */
final class LaunchedRank {
  static final String PROGRESS = "dovetail:progress ";
  static final String DONE = "dovetail:done";
  static final String STOP = "stop";
  static final String RELEASE = "release";
  static final String PLAN_FILE = "plan";

  private static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(200);

  private final Job job;
  private final JobOptions given;
  private final Path folder;
  private final CountDownLatch mayEnd = new CountDownLatch(1);
  private volatile boolean orphaned;

  LaunchedRank(Job job, JobOptions given, Path folder) {
    this.job = job;
    this.given = given;
    this.folder = folder;
  }

  int run() throws IOException, InterruptedException {
    Map<String, String> environment = System.getenv();
    Membership place = Objects.requireNonNull(Membership.toJoin(environment, null, false));
    Plan plan =
        new Plan(
            environment.getOrDefault("DOVETAIL_JOB", ""),
            place.ranks(),
            Files.readString(folder.resolve(PLAN_FILE)));
    Options options = EngineSettings.of(job, plan, given, environment, place.ranks());
    try (ShutdownSignal signal = ShutdownSignal.watch()) {
      try (RankRun run = new RankRun(job, given, place, options, environment)) {
        daemon("dovetail-commands", () -> readCommands(run));
        daemon("dovetail-heartbeat", () -> sendHeartbeats(run));
        signal.then(() -> run.stop("interrupted by a signal"));
        RankResult result = run.execute(engine -> plan);
        if (!orphaned) {
          result.write(RankResult.file(folder, place.rank()));
          System.out.println(DONE);
        }
        mayEnd.await();
      } finally {
        if (orphaned) {
          job.cleanUp(plan);
        }
      }
    }
    return ExitCode.OK;
  }

  private void readCommands(RankRun run) {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
    try {
      for (String command; (command = commands.readLine()) != null; ) {
        run.stop("the run was stopped");
        if (command.equals(RELEASE)) {
          mayEnd.countDown();
          return;
        }
      }
    } catch (IOException ignored) {
      // A broken pipe means the same as a closed one.
    }
    orphaned = true;
    run.stop("the launcher has gone");
    mayEnd.countDown();
  }

  private static void sendHeartbeats(RankRun run) {
    try {
      while (true) {
        System.out.println(PROGRESS + run.progress());
        Thread.sleep(HEARTBEAT_INTERVAL.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
