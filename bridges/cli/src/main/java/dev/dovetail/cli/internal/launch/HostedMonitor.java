package dev.dovetail.cli.internal.launch;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.internal.config.JobEnvironment;
import dev.dovetail.engine.internal.config.TlsStores;
import dev.dovetail.engine.internal.config.Variables;
import dev.dovetail.monitor.Monitor;
import dev.dovetail.profile.Failure;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A launcher's own monitor, if it has one. */
public final class HostedMonitor implements AutoCloseable {
  private static final String TOKEN = "DOVETAIL_MONITOR_TOKEN";

  private final @Nullable Monitor monitor;
  private final String token;

  HostedMonitor(@Nullable Monitor monitor, String token) {
    this.monitor = monitor;
    this.token = token;
  }

  /** Starts a monitor, and refuses an address that cannot be used as bad input. */
  public static Monitor serve(@Nullable String host, int port, @Nullable String token) {
    SSLContext tls = tlsOfEnvironment(TlsStores::load);
    Monitor.Builder builder = Monitor.builder();
    try {
      builder.port(port);
      Optional.ofNullable(host).ifPresent(builder::host);
      Optional.ofNullable(token).ifPresent(builder::token);
      Optional.ofNullable(tls).ifPresent(builder::tls);
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
    try {
      return builder.start();
    } catch (UncheckedIOException e) {
      throw new BadInput(ErrorText.describe(e), e);
    } catch (IllegalArgumentException needsToken) {
      throw new BadInput(needsToken.getMessage() + ": set " + TOKEN, needsToken);
    }
  }

  /** Returns the TLS context that this process's variables give, if any. */
  public static @Nullable SSLContext tlsOfEnvironment(
      Function<TlsStores, @Nullable SSLContext> load) {
    try {
      return load.apply(TlsStores.NONE.with(new Variables(System.getenv())));
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }

  /** Returns the token that this process's variables give a monitor: its own, or else the job's. */
  public static Optional<String> tokenOfEnvironment() {
    try {
      return new Variables(System.getenv())
          .text(TOKEN)
          .or(() -> JobEnvironment.of(System.getenv()).token());
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }

  /**
   * Returns what ranks need to report. They get a new job token, so an outside monitor's is passed
   * on.
   */
  public Map<String, String> variables() {
    if (monitor != null) {
      return Map.of("DOVETAIL_MONITOR", monitor.address(), TOKEN, token);
    }
    return new Variables(System.getenv())
        .text("DOVETAIL_MONITOR")
        .flatMap(outside -> tokenOfEnvironment())
        .map(known -> Map.of(TOKEN, known))
        .orElse(Map.of());
  }

  public void fail(Launch launch, Failure failure) {
    if (monitor != null) {
      monitor.fail(launch.id(), failure);
    }
  }

  @Override
  public void close() {
    if (monitor != null) {
      monitor.close();
    }
  }
}
