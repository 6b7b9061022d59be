package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.page.RunPage;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.prometheus.Pushgateway;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** One rank's metrics port and Pushgateway, as far as the options ask for them. */
final class RankMetrics implements AutoCloseable {
  static final String PUSH_JOB = "dovetail";

  private final JobOptions options;
  private final int rank;
  private @Nullable PrometheusEndpoint endpoint;

  RankMetrics(JobOptions options, int rank) {
    this.options = options;
    this.rank = rank;
  }

  /** Takes the port before the engine starts, so that one in use is refused early. */
  void bind() {
    if (options.metricsPort == null) {
      return;
    }
    String title = "dovetail " + options.spec.name() + ", rank " + rank;
    try {
      var builder =
          PrometheusEndpoint.builder()
              .port(options.metricsPort + rank)
              .page(reports -> RunPage.html(RunReport.of(reports), title));
      endpoint =
          (options.metricsHost == null ? builder : builder.host(options.metricsHost)).start();
    } catch (UncheckedIOException | IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }

  void attach(Engine engine) {
    if (endpoint != null) {
      endpoint.attach(engine);
    }
  }

  /** A gateway that cannot be reached costs a warning, never the run. */
  void push(Engine engine) {
    if (options.pushgateway != null) {
      var unused = Pushgateway.to(options.pushgateway, PUSH_JOB).push(engine);
    }
  }

  @Override
  public void close() {
    if (endpoint != null) {
      endpoint.close();
    }
  }
}
