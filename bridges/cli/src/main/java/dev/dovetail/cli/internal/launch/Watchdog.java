package dev.dovetail.cli.internal.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A small shell process that ends the ranks and removes their private folder if the launcher is
 * killed. It reads the current list of targets from a pipe, and acts when that pipe closes: the
 * kernel does that however the launcher dies. Any thread may call it.
 */
public final class Watchdog implements AutoCloseable {
  private static final String SCRIPT =
      """
      trap '' INT HUP TERM
      targets=
      while read -r line; do
        [ "$line" = dismissed ] && exit
        targets=$line
      done
      for signal in TERM CONT 0 0 0 KILL; do
        alive=
        for target in $targets; do kill -s $signal -- $target && alive="$alive $target"; done
        targets=$alive
        [ -n "$targets" ] && [ $signal != TERM ] && [ $signal != KILL ] && sleep 1
      done
      rm -rf -- "$1"
      """;

  private final OutputStream pipe;
  private final Set<Long> targets = new LinkedHashSet<>();

  Watchdog(Path privateFolder) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder(
                Programs.inOwnGroup(
                    List.of(
                        "/bin/sh", "-c", SCRIPT, "dovetail-watchdog", privateFolder.toString())))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    shell.environment().keySet().retainAll(Set.of("PATH"));
    pipe = shell.start().getOutputStream();
  }

  /** Adds a process id, or the negated id of a process group. */
  public synchronized void watch(long target) {
    targets.add(target);
    sendTargets();
  }

  /** Drops a target that has ended, since its id may be given to another process. */
  public synchronized void forget(long target) {
    targets.remove(target);
    sendTargets();
  }

  /** Stops the watchdog. If targets are left, it ends them first. */
  @Override
  public synchronized void close() {
    if (targets.isEmpty()) {
      send("dismissed");
    }
    try {
      pipe.close();
    } catch (IOException ignored) {
      // The watchdog has gone already.
    }
  }

  private void sendTargets() {
    send(targets.stream().map(String::valueOf).collect(Collectors.joining(" ")));
  }

  private void send(String line) {
    try {
      pipe.write((line + "\n").getBytes(US_ASCII));
      pipe.flush();
    } catch (IOException ignored) {
      // Someone ended the watchdog, which is no reason to fail the job.
    }
  }
}
