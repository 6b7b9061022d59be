package dev.dovetail.cli.internal.launch;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.monitor.Monitor;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which a launcher serves its jobs live. */
public final class MonitorOptions {
  @Option(
      names = "--monitor-port",
      paramLabel = "P",
      converter = Units.Port.class,
      description = "Serve the whole job on this port: a live page, /job and /metrics.")
  private @Nullable Integer port;

  @Option(
      names = "--monitor-host",
      paramLabel = "H",
      description = "The address of that port (default: loopback).")
  private @Nullable String host;

  @Option(
      names = "--linger",
      paramLabel = "D",
      description = "Keep serving for this long after the run.")
  public Duration linger = Duration.ZERO;

  public boolean isAskedFor() {
    return port != null || host != null;
  }

  /** Takes the port, if one is asked for. */
  public HostedMonitor start(PrintWriter err) {
    if (port == null && host != null) {
      throw new BadInput("--monitor-host needs --monitor-port");
    }
    if (port == null) {
      return new HostedMonitor(null, "");
    }
    String token = Launch.randomHex(32);
    Monitor monitor = HostedMonitor.serve(host, port, token);
    ErrorText.print(err, "the monitor is at " + monitor.address());
    return new HostedMonitor(monitor, token);
  }
}
