package dev.dovetail.spark.internal.live;

import dev.dovetail.prometheus.internal.RequestThreads;
import dev.dovetail.spark.internal.plugin.ExecutorRanks;
import dev.dovetail.sparklog.internal.events.Tracker;
import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.output.SparkText;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.sparklog.internal.verdict.Verdicts;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges an application's queries as they end, and logs and serves the verdicts. */
public final class LiveVerdicts {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorRanks.PLUGIN);
  private static final int KEPT_QUERIES = 500;
  private static final int KEPT_STAGES = 2_000;
  private static final int MAX_WAITING_QUERIES = 256;
  private static final long STOP_SECONDS = 10;

  private final Faults faults = new Faults();
  private final DriverMeters meters = new DriverMeters();

  /** Each of these two is its own lock. */
  private final Tracker tracker = new Tracker(this::queryEnded, KEPT_STAGES);

  private final Verdicts verdicts = new Verdicts(KEPT_QUERIES);
  private final ThreadPoolExecutor judge =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_WAITING_QUERIES),
          work -> RequestThreads.daemon(work, "dovetail-verdict"));
  private final LiveSettings settings;
  private @Nullable DriverEndpoint endpoint;

  /** Starts to listen. Nothing that goes wrong here fails the application. */
  public LiveVerdicts(SparkContext spark) {
    settings = LiveSettings.of(spark.getConf(), faults);
    if (settings.enabled()
        && faults.attempt("listen to this version of Spark", () -> listen(spark))
        && settings.port() >= 0) {
      faults.attempt(
          "serve its page on " + settings.host() + ":" + settings.port(), () -> serve(spark));
    }
  }

  private void listen(SparkContext spark) {
    tracker.setSparkVersion(spark.version());
    meters.watchOpenQueries(this::oldestOpenMillis);
    // A queue of its own, so that it neither delays the user's listeners nor waits for them.
    spark
        .listenerBus()
        .addToQueue(new EventFeed(tracker, new ShuffleWatch(spark), meters, faults), "dovetail");
  }

  private void serve(SparkContext spark) throws IOException, URISyntaxException {
    endpoint = new DriverEndpoint(settings, meters.statistics, this::report);
    String url =
        new URI("http", null, settings.host(), endpoint.port(), "/", null, null).toString();
    spark.conf().set(LiveSettings.URL, url);
    LOG.info("Dovetail explains this application at {}", url);
  }

  /** Logs the verdicts that are still due, and frees the port. */
  public void stop() {
    judge.shutdown();
    try {
      if (!judge.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
        LOG.warn("Dovetail stops with {} queries not judged", judge.shutdownNow().size() + 1);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (endpoint != null) {
      endpoint.close();
    }
  }

  private void queryEnded(SparkQuery query) {
    faults.attempt(
        "judge queries as fast as they end, and leaves some out",
        () -> judge.execute(() -> faults.attempt("judge a query", () -> judge(query))));
  }

  private void judge(SparkQuery query) {
    Verdict verdict = Verdict.of(query);
    if (!query.info().isNested()) {
      meters.judged(verdict);
      if (query.info().millis() >= settings.slowQuery().toMillis()) {
        log(verdict);
      }
    }
    synchronized (verdicts) {
      verdicts.add(query, verdict);
    }
  }

  private static void log(Verdict verdict) {
    if (verdict.findings().isEmpty()) {
      LOG.info("{}", SparkText.of(verdict));
    } else {
      LOG.warn("{}", SparkText.of(verdict));
    }
  }

  private long oldestOpenMillis() {
    long now = System.currentTimeMillis();
    synchronized (tracker) {
      return Math.max(0, now - tracker.openSince().min().orElse(now));
    }
  }

  private SparkReport report() {
    Application application;
    List<SparkQuery> unfinished;
    synchronized (tracker) {
      // A query that hangs sends no events.
      tracker.advance(System.currentTimeMillis());
      application = tracker.application();
      unfinished = tracker.unfinished();
    }
    synchronized (verdicts) {
      return verdicts.report(application, unfinished, faults.notes(), 0);
    }
  }
}
