package dev.dovetail.cli.internal.monitor;

import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.input.Units;
import dev.dovetail.cli.internal.launch.HostedMonitor;
import dev.dovetail.cli.internal.launch.ShutdownSignal;
import dev.dovetail.monitor.Monitor;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dovetail monitor}. */
@Command(
    name = "monitor",
    description = {
      "Serve the jobs whose ranks name it in DOVETAIL_MONITOR, until it is stopped.",
      "Ranks must prove DOVETAIL_MONITOR_TOKEN, or else DOVETAIL_TOKEN, if one is set here."
    },
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = {
      "  dovetail monitor --port 9500 &",
      "  DOVETAIL_MONITOR=127.0.0.1:9500 mpirun -n 4 java -jar app.jar"
    })
public final class MonitorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--port",
      required = true,
      paramLabel = "P",
      converter = Units.Port.class,
      description = "The port for ranks, browsers and Prometheus.")
  private int port;

  @Option(
      names = "--host",
      paramLabel = "H",
      description = "The address to bind (default: loopback). Any other needs a token.")
  private @Nullable String host;

  @Override
  public Integer call() throws InterruptedException {
    try (ShutdownSignal signal = ShutdownSignal.watch();
        Monitor monitor =
            HostedMonitor.serve(host, port, HostedMonitor.tokenOfEnvironment().orElse(null))) {
      ErrorText.print(spec.commandLine().getErr(), "the monitor is at " + monitor.address());
      signal.sleep(Duration.ofNanos(Long.MAX_VALUE));
    }
    return ExitCode.OK;
  }
}
