package dev.dovetail.monitor;

import dev.dovetail.engine.internal.config.Hosts;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.UpdateProof;
import dev.dovetail.prometheus.internal.EndpointServer;
import dev.dovetail.prometheus.internal.FinalScrape;
import dev.dovetail.prometheus.internal.RequestThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Serves whole jobs on one port: a live page at {@code /}, the same as text at {@code /report}, the
 * run document at {@code /job}, and {@code /metrics}. Ranks report to the same port if their
 * options name its {@link #address}. Any thread may call it, and its threads never keep the JVM
 * alive.
 */
public final class Monitor implements AutoCloseable {
  private static final Duration REQUEST_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration FINAL_SCRAPE_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_REQUESTS = 2048;
  private static final long TICK_MILLIS = 500;

  private final AwakeClock clock = new AwakeClock();
  private final Jobs jobs = new Jobs(clock);
  private final Analyst analyst = new Analyst(clock);
  private final FinalScrape finalScrape = new FinalScrape(FINAL_SCRAPE_TIMEOUT);
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, work -> RequestThreads.daemon(work, "dovetail-monitor"));
  private final EndpointServer server;
  private final String address;
  private boolean closed;

  private Monitor(Builder builder) throws IOException {
    InetAddress host = InetAddress.getByName(builder.host);
    if (builder.token == null && !host.isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "a monitor on "
              + builder.host
              + " can be reached from other hosts, and so needs a token");
    }
    String advertised =
        host.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : builder.host;
    server =
        new EndpointServer(
            new InetSocketAddress(host, builder.port), builder.tls, REQUEST_TIMEOUT, MAX_REQUESTS);
    server.askForCertificates();
    address = (builder.tls == null ? "http://" : "https://") + Hosts.withPort(advertised, port());
    server.start(
        new MonitorRoutes(
            jobs, analyst, new UpdateIntake(jobs, new UpdateProof(builder.token)), finalScrape),
        null);
    var unused =
        threads.scheduleWithFixedDelay(
            () -> {
              clock.tick();
              jobs.tick();
            },
            0,
            TICK_MILLIS,
            TimeUnit.MILLISECONDS);
    threads.execute(analyst::run);
  }

  /** Starts to describe a monitor. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the port that was bound. */
  public int port() {
    return server.address.getPort();
  }

  /** Returns the page's URL, which is also what ranks take in {@code DOVETAIL_MONITOR}. */
  public String address() {
    return address;
  }

  /**
   * Tells of a failure that only a launcher sees, such as an exit status. It stands for the latest
   * job of this id, unless the ranks have agreed on a cause themselves.
   */
  public void fail(String jobId, Failure failure) {
    jobs.latestOrNew(jobId).fail(Objects.requireNonNull(failure, "failure"));
  }

  /**
   * Frees the port and the threads. If a Prometheus server is scraping it, this first waits up to
   * 30 s for one more scrape, so that the server sees how the jobs ended. Closing again does
   * nothing.
   */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      finalScrape.await();
      server.close();
      threads.shutdownNow();
    }
  }

  /** The settings of a monitor. One thread at a time may use it. */
  public static final class Builder {
    private String host = "127.0.0.1";
    private int port;
    private @Nullable String token;
    private @Nullable SSLContext tls;

    private Builder() {}

    /** Sets the address to bind. The default is loopback, and any other needs a {@link #token}. */
    public Builder host(String value) {
      host = Hosts.check(value);
      return this;
    }

    /** Sets the port. The default, 0, picks a free one. */
    public Builder port(int value) {
      if (value < 0 || value > 65_535) {
        throw new IllegalArgumentException(
            "the monitor's port must be from 0 to 65535, not " + value);
      }
      port = value;
      return this;
    }

    /** Sets the secret that ranks must prove. Reading the page and the metrics needs none. */
    public Builder token(String value) {
      if (value.isBlank()) {
        throw new IllegalArgumentException("the monitor's token is blank");
      }
      token = value.strip();
      return this;
    }

    /** Serves HTTPS alone. Ranks must then show a certificate that it trusts; readers need none. */
    public Builder tls(SSLContext context) {
      tls = Objects.requireNonNull(context);
      return this;
    }

    /**
     * Binds the port and starts to answer.
     *
     * @throws IllegalArgumentException if the address is not loopback and there is no token
     * @throws UncheckedIOException with a one-line message, if the address cannot be bound
     */
    public Monitor start() {
      try {
        return new Monitor(this);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot serve the monitor on "
                + Hosts.withPort(host, port)
                + ": "
                + EndpointServer.whyNotBound(e, port),
            e);
      }
    }
  }
}
