package dev.dovetail.cli.internal.program;

import dev.dovetail.cli.internal.launch.Programs;
import dev.dovetail.cli.internal.launch.Watchdog;
import dev.dovetail.profile.Failure;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A process of the user's, with whatever it starts in turn. Used from one thread. */
final class ChildProcess {
  private static final Duration OUTPUT_GRACE = Duration.ofMillis(500);

  final Process process;
  private final OptionalInt rank;
  private final Watchdog watchdog;
  private final boolean leadsGroup = Programs.canMakeGroups();
  private final List<LineRelay> relays;
  private final List<ProcessHandle> descendants = new ArrayList<>();

  /**
   * What to start.
   *
   * @param rank empty for a job manager, which starts the ranks itself
   */
  record Spec(OptionalInt rank, List<String> command, Map<String, String> variables) {}

  ChildProcess(Spec spec, Watchdog watchdog) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Programs.inOwnGroup(spec.command()));
    builder.environment().keySet().removeAll(List.of("DOVETAIL_RANK", "DOVETAIL_RANKS"));
    builder.environment().putAll(spec.variables());
    rank = spec.rank();
    boolean readsInput = rank.orElse(0) == 0;
    builder.redirectInput(readsInput ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
    this.watchdog = watchdog;
    process = builder.start();
    watchdog.watch(target());
    String prefix = rank.isPresent() ? "[" + rank.getAsInt() + "] " : "";
    relays =
        List.of(
            new LineRelay(process.getInputStream(), System.out, prefix),
            new LineRelay(process.getErrorStream(), System.err, prefix));
  }

  /** After the process has ended: returns its exit as the failure of the job. */
  Failure exitAsFailure() {
    String name = rank.isPresent() ? "rank " + rank.getAsInt() : "the launcher";
    return new Failure(
        Failure.Kind.PEER_LOST, rank, name + " " + Programs.describeExit(process.exitValue()));
  }

  /** Asks the process and its descendants to end. */
  void terminate() throws IOException, InterruptedException {
    signal("TERM");
    signal("CONT");
  }

  /** Ends the process and its descendants at once. */
  void kill() throws IOException, InterruptedException {
    signal("KILL");
  }

  /** After the process has ended: lets its output through, then ends what it left running. */
  void cleanUp() throws IOException, InterruptedException {
    for (LineRelay relay : relays) {
      relay.awaitEnd(OUTPUT_GRACE);
    }
    kill();
    watchdog.forget(target());
  }

  /** After {@link #cleanUp}: waits for as long as a slow reader of ours is taking the output. */
  void awaitOutput() throws InterruptedException {
    for (LineRelay relay : relays) {
      relay.awaitDrained(OUTPUT_GRACE);
    }
  }

  private long target() {
    return leadsGroup ? -process.pid() : process.pid();
  }

  private void signal(String signal) throws IOException, InterruptedException {
    // Descendants that made groups of their own, as mpirun's do, can be found only while it lives.
    if (process.isAlive()) {
      process.descendants().forEach(descendants::add);
      descendants.add(process.toHandle());
    }
    if (signal.equals("KILL")) {
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    if (leadsGroup) {
      new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " -- " + target())
          .redirectError(Redirect.DISCARD)
          .start()
          .waitFor();
    } else if (signal.equals("TERM")) {
      descendants.forEach(ProcessHandle::destroy);
    }
  }
}
