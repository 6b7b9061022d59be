package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.dovetail.engine.Engine;
import dev.dovetail.prometheus.internal.MetricFamilies;
import dev.dovetail.prometheus.internal.RequestThreads;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import io.prometheus.client.exporter.PushGateway;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * Leaves a rank's lifetime values at a Prometheus Pushgateway, for a job that ends before it is
 * scraped. Immutable; any thread may push.
 *
 * <p>The job, the rank and the constant labels name a group, and a push replaces that group. A push
 * that fails logs a warning and returns false, so that monitoring cannot fail the job.
 */
public final class Pushgateway {
  private static final System.Logger LOG = System.getLogger(Pushgateway.class.getName());
  private static final String JOB = "job";
  private static final Duration MAX_TIMEOUT = Duration.ofHours(1);
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_-]+");

  private final GatewayAddress gateway;
  private final Labels labels;
  private final Duration timeout;

  private Pushgateway(GatewayAddress gateway, Labels labels, Duration timeout) {
    this.gateway = gateway;
    this.labels = labels;
    this.timeout = timeout;
  }

  /**
   * Names a gateway and a job; nothing is sent yet.
   *
   * @param gateway like {@code http://host:9091}, optionally with a path prefix and with {@code
   *     user:password@} for basic authentication
   */
  public static Pushgateway to(URI gateway, String job) {
    GatewayAddress address = new GatewayAddress(gateway);
    if (job.isEmpty()) {
      throw new IllegalArgumentException("a Pushgateway needs a job name");
    }
    return new Pushgateway(address, Labels.of(JOB, job), Duration.ofSeconds(10));
  }

  /** Returns a copy with one more label on every series and in the group's key. */
  public Pushgateway withLabel(String key, String value) {
    if (key.equals(JOB)) {
      throw new IllegalArgumentException("the label \"job\" is set by Pushgateway.to");
    }
    return new Pushgateway(gateway, ExportedRank.checked(labels.with(key, value)), timeout);
  }

  /** Returns a copy with another limit on a whole push. The default is 10 s. */
  public Pushgateway withTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(MAX_TIMEOUT) > 0) {
      throw new IllegalArgumentException(
          "the push timeout must be above zero and at most an hour, not " + timeout);
    }
    return new Pushgateway(gateway, labels, timeout);
  }

  /** Pushes an engine's statistics, also after it has failed or closed. Returns true if taken. */
  public boolean push(Engine engine) {
    return push(ExportedRank.of(engine, labels));
  }

  /** Pushes statistics under a rank. Returns true if the gateway took them. */
  public boolean push(Statistics statistics, int rank) {
    return push(ExportedRank.of(statistics, rank, labels));
  }

  private boolean push(ExportedRank source) {
    try {
      send(new ExportedRanks(List.of(source)).read(), group(source));
      return true;
    } catch (IOException e) {
      warn(source.rank(), e.toString());
    } catch (ExecutionException e) {
      warn(source.rank(), String.valueOf(e.getCause()).replaceAll("\\p{Cc}+", " ").strip());
    } catch (TimeoutException e) {
      warn(source.rank(), "no answer within " + timeout.toMillis() + " ms");
    } catch (InterruptedException e) {
      warn(source.rank(), "the thread was interrupted");
      Thread.currentThread().interrupt();
    }
    return false;
  }

  /**
   * A connection's timeouts cover neither DNS nor writing, so the push runs on a thread of its own
   * while the caller enforces the timeout.
   */
  private void send(MetricFamilies families, String group)
      throws IOException, ExecutionException, TimeoutException, InterruptedException {
    URL url = URI.create(gateway.base + group).toURL();
    var connection = new GatewayConnection(url, gateway.authorization, timeout);
    var client = new PushGateway(URI.create(gateway.base).toURL());
    // simpleclient's own URL is form-encoded: a space in a label would reach the gateway as a plus.
    client.setConnectionFactory(formEncoded -> connection);
    var push =
        new FutureTask<>(
            () -> {
              client.push(families, labels.asMap().getOrDefault(JOB, ""));
              return true;
            });
    RequestThreads.daemon(push, "dovetail-push").start();
    try {
      push.get(timeout.toNanos(), NANOSECONDS);
    } finally {
      if (!push.isDone()) {
        // Disconnecting waits for a read of the answer's body, so it cannot be the caller's job.
        RequestThreads.daemon(connection::disconnect, "dovetail-push").start();
      }
    }
  }

  private void warn(int rank, String reason) {
    LOG.log(
        Level.WARNING,
        "the statistics of rank " + rank + " were not pushed to " + gateway.base + ": " + reason);
  }

  private static String group(ExportedRank source) {
    Map<String, String> key = source.allLabels(Labels.none());
    StringBuilder path = new StringBuilder("/metrics");
    path.append(segment(JOB, key.getOrDefault(JOB, "")));
    key.remove(JOB);
    key.forEach((name, value) -> path.append(segment(name, value)));
    return path.toString();
  }

  private static String segment(String name, String value) {
    return PLAIN.matcher(value).matches()
        ? "/" + name + "/" + value
        : "/" + name + "@base64/" + Base64.getUrlEncoder().encodeToString(value.getBytes(UTF_8));
  }
}
