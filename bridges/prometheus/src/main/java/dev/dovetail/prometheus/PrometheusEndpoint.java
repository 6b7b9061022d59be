package dev.dovetail.prometheus;

import com.sun.net.httpserver.Authenticator;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.RankReport;
import dev.dovetail.prometheus.internal.EndpointServer;
import dev.dovetail.prometheus.internal.FinalScrape;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /metrics}, {@code /audit}, {@code /flight}, {@code /targets} and a page at {@code
 * /} for the ranks attached to it. Any thread may call any method.
 *
 * <p>It answers while an engine resets, after it has failed and after it has closed. It never
 * closes an engine, and its threads never keep the JVM alive.
 *
 * <p>Attaching replaces whatever was attached with the same {@link Statistics}, so after a change
 * of membership the totals carry on under the new engine's rank. It also replaces a closed engine
 * of the same rank and labels. Any other repeat of rank and labels is refused with an {@link
 * IllegalArgumentException}.
 */
public final class PrometheusEndpoint implements AutoCloseable {
  private final Labels constantLabels;
  private final RunningRanks running = new RunningRanks();
  private final FinalScrape finalScrape;
  private final EndpointServer server;
  private volatile ExportedRanks sources = new ExportedRanks(List.of());
  private boolean closed;

  private PrometheusEndpoint(Builder builder) throws IOException {
    constantLabels = builder.labels;
    finalScrape = new FinalScrape(builder.requestTimeout);
    var address = new InetSocketAddress(InetAddress.getByName(builder.host), builder.port);
    server =
        new EndpointServer(
            address, builder.sslContext, builder.requestTimeout, builder.maxConnections);
    server.start(
        new Routes(() -> sources, running, finalScrape, builder.page, builder.maxConnections / 2),
        builder.authenticator);
  }

  /**
   * Serves one engine on a loopback port; port 0 picks a free one.
   *
   * @throws UncheckedIOException if the port is in use
   */
  public static PrometheusEndpoint serve(Engine engine, int port) {
    PrometheusEndpoint endpoint = builder().port(port).start();
    try {
      endpoint.attach(engine);
      return endpoint;
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  /** Starts to describe an endpoint. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the port that was bound. */
  public int port() {
    return server.address.getPort();
  }

  /** Serves an engine under its rank, and tells the job's other ranks this endpoint's address. */
  public void attach(Engine engine) {
    attach(engine, Labels.none());
  }

  /** Serves an engine with labels that tell it from other engines of the same rank. */
  public void attach(Engine engine, Labels labels) {
    attach(ExportedRank.of(engine, withConstants(labels)));
  }

  /** Serves statistics that have no engine. */
  public void attach(Statistics statistics, int rank, Labels labels) {
    attach(ExportedRank.of(statistics, rank, withConstants(labels)));
  }

  private synchronized void attach(ExportedRank source) {
    if (closed) {
      throw new IllegalStateException("the metrics endpoint on port " + port() + " is closed");
    }
    change(sources.with(source));
    if (source.engine() != null) {
      running.add(source);
      Targets.announce(source.engine(), server.address);
    }
  }

  /** Stops serving these statistics, with or without an engine, if they are attached. */
  public synchronized void detach(Statistics statistics) {
    change(sources.without(statistics));
  }

  /**
   * Frees the port and the threads. Closing again does nothing.
   *
   * <p>If a Prometheus server is scraping an engine here, this first waits for its next scrape, so
   * that it sees the last values and a clean end. The wait lasts at most the {@linkplain
   * Builder#requestTimeout request timeout}, and an interrupt ends it.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    if (!running.isEmpty()) {
      finalScrape.await();
    }
    server.close();
    closed = true;
    change(new ExportedRanks(List.of()));
  }

  private void change(ExportedRanks next) {
    List<ExportedRank> before = sources.all();
    sources = next;
    for (ExportedRank source : before) {
      if (source.engine() != null && !next.all().contains(source)) {
        Targets.withdraw(source.engine(), server.address);
      }
    }
  }

  private Labels withConstants(Labels labels) {
    Labels all = constantLabels;
    for (Map.Entry<String, String> label : labels.asMap().entrySet()) {
      all = all.with(label.getKey(), label.getValue());
    }
    return all;
  }

  /** The settings of an endpoint. One thread at a time may use it. */
  public static final class Builder {
    private static final int MAX_PORT = 65_535;
    private static final Duration MAX_TIMEOUT = Duration.ofHours(1);

    private String host = "127.0.0.1";
    private int port;
    private Labels labels = Labels.none();
    private @Nullable Function<List<RankReport>, String> page;
    private Duration requestTimeout = Duration.ofSeconds(30);
    private int maxConnections = 16;
    private @Nullable SSLContext sslContext;
    private @Nullable Authenticator authenticator;

    private Builder() {}

    /** Sets the address to bind. The default is loopback; {@code 0.0.0.0} is every interface. */
    public Builder host(String host) {
      if (host.isBlank()) {
        throw new IllegalArgumentException("the metrics host is blank");
      }
      this.host = host;
      return this;
    }

    /** Sets the port. The default, 0, picks a free one. */
    public Builder port(int port) {
      if (port < 0 || port > MAX_PORT) {
        throw new IllegalArgumentException(
            "the metrics port must be from 0 to " + MAX_PORT + ", not " + port);
      }
      this.port = port;
      return this;
    }

    /** Adds a label to every series. A label given when attaching overrides it. */
    public Builder label(String key, String value) {
      labels = ExportedRank.checked(labels.with(key, value));
      return this;
    }

    /**
     * Sets what renders the HTML at {@code /}, in place of a list of links. It is given a report of
     * each attached engine, at least one, and may be called by several threads at once. Its thread
     * is interrupted if the request is dropped.
     */
    public Builder page(Function<List<RankReport>, String> renderer) {
      page = Objects.requireNonNull(renderer, "renderer");
      return this;
    }

    /**
     * Sets how long a client has, from its first byte, to ask and to take the whole answer, and how
     * long closing waits for a final scrape. The default is 30 s.
     */
    public Builder requestTimeout(Duration timeout) {
      if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(MAX_TIMEOUT) > 0) {
        throw new IllegalArgumentException(
            "the request timeout must be above zero and at most an hour, not " + timeout);
      }
      requestTimeout = timeout;
      return this;
    }

    /** Sets how many requests may be in progress; one more drops the oldest. The default is 16. */
    public Builder maxConnections(int connections) {
      if (connections < 2) {
        throw new IllegalArgumentException(
            "the connection cap must be at least 2, not " + connections);
      }
      maxConnections = connections;
      return this;
    }

    /** Serves HTTPS, and only that, with the keys of an initialized context. */
    public Builder sslContext(SSLContext context) {
      sslContext = Objects.requireNonNull(context, "context");
      return this;
    }

    /**
     * Sets what admits or refuses each request, on every path. Several threads may call it at once.
     */
    public Builder authenticator(Authenticator authenticator) {
      this.authenticator = Objects.requireNonNull(authenticator, "authenticator");
      return this;
    }

    /**
     * Binds the port and starts to answer, with nothing attached.
     *
     * @throws UncheckedIOException with a one-line message, if the address cannot be bound
     */
    public PrometheusEndpoint start() {
      try {
        return new PrometheusEndpoint(this);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot serve metrics on "
                + Targets.hostAndPort(host, port)
                + ": "
                + EndpointServer.whyNotBound(e, port),
            e);
      }
    }
  }
}
