package dev.dovetail.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.live.UpdateCodec;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.prometheus.internal.FinalScrape;
import dev.dovetail.prometheus.internal.Replies;
import dev.dovetail.prometheus.internal.Router;
import dev.dovetail.prometheus.internal.Scrapes;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** What each path of the monitor answers. */
final class MonitorRoutes extends Router {
  private static final String HTML = "text/html; charset=utf-8";
  private static final String JSON = "application/json";
  private static final String TEXT = "text/plain; charset=utf-8";

  /** How long the page waits for a first analysis, and how long the others do. */
  private static final Duration PAGE_TIMEOUT = Duration.ofMillis(1500);

  private static final Duration ANALYSIS_TIMEOUT = Duration.ofSeconds(60);

  private final Jobs jobs;
  private final Analyst analyst;
  private final UpdateIntake intake;
  private final FinalScrape finalScrape;
  private final JobMetrics metrics = new JobMetrics();

  MonitorRoutes(Jobs jobs, Analyst analyst, UpdateIntake intake, FinalScrape finalScrape) {
    this.jobs = jobs;
    this.analyst = analyst;
    this.intake = intake;
    this.finalScrape = finalScrape;
  }

  @Override
  protected boolean accepts(String method, String path) {
    return super.accepts(method, path) || (method.equals("POST") && path.equals(UpdateCodec.PATH));
  }

  @Override
  protected void route(String path, HttpExchange exchange)
      throws IOException, InterruptedException {
    if (exchange.getRequestMethod().equals("POST") && lacksCertificate(exchange)) {
      Replies.error(
          exchange,
          HttpURLConnection.HTTP_FORBIDDEN,
          "a rank must show a certificate: give it the job's key store");
    } else if (exchange.getRequestMethod().equals("POST")) {
      intake.take(exchange);
    } else if (path.equals("/metrics")) {
      Scrapes.answer(
          exchange,
          finalScrape,
          () -> Collections.enumeration(metrics.collect(states(), finalScrape.hasBegun())));
    } else if (List.of("/", "/job", "/report", "/flight").contains(path)) {
      String name = parameter(exchange, "job");
      MonitoredJob job = (name.isEmpty() ? jobs.latest() : jobs.named(name)).orElse(null);
      if (path.equals("/")) {
        page(job, exchange);
      } else if (job == null && !name.isEmpty()) {
        Replies.error(
            exchange,
            HttpURLConnection.HTTP_NOT_FOUND,
            Wording.printable(
                "no job is called \""
                    + name
                    + "\"; there are "
                    + states().stream().map(state -> state.name).toList()));
      } else if (path.equals("/job")) {
        document(job, exchange);
      } else {
        text(job, exchange); // also for /flight, to which the alerts link
      }
    } else {
      Replies.error(
          exchange,
          HttpURLConnection.HTTP_NOT_FOUND,
          "the paths are /, /report, /job and /metrics");
    }
  }

  /**
   * A page whose job is unknown keeps asking, since a monitor that was restarted will hear of it.
   */
  private void page(@Nullable MonitoredJob job, HttpExchange exchange)
      throws IOException, InterruptedException {
    if (job == null) {
      Replies.ok(exchange, HTML, text -> text.write(JobPage.waiting()));
      return;
    }
    String have = parameter(exchange, "have");
    Analyst.Result result = analyst.read(job, false, have.isEmpty() ? PAGE_TIMEOUT : Duration.ZERO);
    String html =
        JobPage.of(
            job.state(),
            states(),
            result == null ? null : result.analysis(),
            result == null ? 0 : result.ageNanos(),
            have,
            parameter(exchange, "ranks").equals("all"));
    Replies.ok(exchange, HTML, text -> text.write(html));
  }

  private void text(@Nullable MonitoredJob job, HttpExchange exchange)
      throws IOException, InterruptedException {
    if (job == null) {
      Replies.ok(exchange, TEXT, text -> text.write("No rank has reported yet.\n"));
      return;
    }
    Analyst.Result result = analyst.read(job, false, ANALYSIS_TIMEOUT);
    String others =
        states().stream()
            .filter(other -> !other.name.equals(job.name))
            .map(other -> "\"" + other.name + "\" (" + JobWording.status(other) + ")")
            .collect(Collectors.joining(", "));
    String report =
        JobText.of(job.state(), result == null ? null : result.analysis())
            + (others.isEmpty()
                ? ""
                : "\nOther jobs, for ?job=NAME: " + Wording.printable(others) + "\n");
    Replies.ok(exchange, TEXT, text -> text.write(report));
  }

  private void document(@Nullable MonitoredJob job, HttpExchange exchange)
      throws IOException, InterruptedException {
    if (job == null) {
      Replies.stream(exchange, JSON, JobDocument::writeEmpty);
      return;
    }
    Analyst.Result result = analyst.read(job, true, ANALYSIS_TIMEOUT);
    RunReport run = result == null ? null : result.run();
    if (run == null) {
      Replies.error(
          exchange,
          HttpURLConnection.HTTP_UNAVAILABLE,
          "the reports are still being analysed; try again");
      return;
    }
    try {
      JobState state = job.state();
      Replies.stream(exchange, JSON, text -> JobDocument.write(state, run, text));
    } finally {
      analyst.release(job);
    }
  }

  private List<JobState> states() {
    return jobs.all().stream().map(MonitoredJob::state).toList();
  }

  private static String parameter(HttpExchange exchange, String name) {
    return Stream.ofNullable(exchange.getRequestURI().getRawQuery())
        .flatMap(query -> Stream.of(query.split("&", -1)))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse("");
  }

  private static boolean lacksCertificate(HttpExchange exchange) {
    try {
      return exchange instanceof HttpsExchange secure
          && secure.getSSLSession().getPeerCertificates().length == 0;
    } catch (SSLPeerUnverifiedException e) {
      return true;
    }
  }
}
