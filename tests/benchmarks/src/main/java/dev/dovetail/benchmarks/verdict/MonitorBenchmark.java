package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.measure.MonitorProcess;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.internal.telemetry.monitor.MonitorConnection;
import dev.dovetail.profile.internal.live.RankUpdate;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Feeds one monitor from made ranks over real sockets, with its page open, and scrapes it.
 * Arguments: {@code [RANKS [SECONDS [FROZEN]]]}, where FROZEN is a rank that falls silent halfway.
 */
public final class MonitorBenchmark {
  private static final Pattern READ_AT = Pattern.compile("(?m)^dovetail_read_at\\{.*} (.*)$");
  private static final int SCRAPE_PERIOD_MILLIS = 5_000;
  private static final int WARM_SCRAPES = 2;
  private static final int UPDATES_A_REPORT = 10;

  private final MadeRanks job;
  private final MonitorConnection connection;
  private final AtomicLong refused = new AtomicLong();
  private volatile int frozen = -1;

  private MonitorBenchmark(MadeRanks job, String address) {
    this.job = job;
    this.connection = new MonitorConnection(address, null, null);
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int ranks = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
    int scrapes =
        (arguments.length > 1 ? Integer.parseInt(arguments[1]) : 90) * 1000 / SCRAPE_PERIOD_MILLIS;
    MadeRanks job = new MadeRanks(ranks);
    ScheduledExecutorService senders = Executors.newScheduledThreadPool(32);
    try (MonitorProcess monitor = new MonitorProcess()) {
      MonitorBenchmark benchmark = new MonitorBenchmark(job, monitor.address);
      benchmark.start(senders, ranks);
      Thread reader = MonitorProcess.watch(monitor.address);
      Samples seconds = new Samples();
      Samples ages = new Samples();
      long lines = 0;
      for (int scrape = -WARM_SCRAPES; scrape < scrapes; scrape++) {
        Thread.sleep(SCRAPE_PERIOD_MILLIS);
        benchmark.frozen =
            arguments.length > 2 && scrape >= scrapes / 2 ? Integer.parseInt(arguments[2]) : -1;
        long began = System.currentTimeMillis();
        byte[] answer = MonitorProcess.fetch(monitor.address + "/metrics");
        long ended = System.currentTimeMillis();
        String text = MonitorProcess.text(answer);
        double[] readAt =
            READ_AT
                .matcher(text)
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .sorted()
                .toArray();
        if (scrape >= 0) {
          seconds.add((ended - began) / 1e3);
          ages.add(
              readAt.length < ranks
                  ? Double.POSITIVE_INFINITY
                  : ((double) ended - readAt[0]) / 1e3);
          lines = text.lines().count();
        }
      }
      System.out.println("seconds for a scrape of " + lines + " lines: " + seconds);
      System.out.println("seconds of age of the oldest rank's figures in it: " + ages);
      MonitorProcess.text(MonitorProcess.fetch(monitor.address + "/report"))
          .lines()
          .filter(line -> line.matches("(Now|Verdict).*"))
          .forEach(System.out::println);
      long began = System.nanoTime();
      int documentBytes = MonitorProcess.fetch(monitor.address + "/job").length;
      System.out.printf(
          Locale.ROOT,
          "/job: %d MB of gzip in %.1f s%n",
          documentBytes / 1_000_000,
          (System.nanoTime() - began) / 1e9);
      System.out.println(
          "updates that failed: "
              + benchmark.refused
              + "; peak resident set: "
              + monitor.peakResident());
      reader.interrupt();
    } finally {
      senders.shutdownNow();
    }
  }

  private void start(ScheduledExecutorService senders, int ranks) {
    var unusedClock =
        senders.scheduleAtFixedRate(job::readStatistics, 0, 50, TimeUnit.MILLISECONDS);
    long interval = RankUpdate.INTERVAL.toNanos();
    for (int each = 0; each < ranks; each++) {
      int rank = each;
      AtomicLong turns = new AtomicLong();
      var unused =
          senders.scheduleAtFixedRate(
              () -> send(rank, turns.incrementAndGet()),
              interval * rank / ranks,
              interval,
              TimeUnit.NANOSECONDS);
    }
  }

  private void send(int rank, long turn) {
    try {
      boolean due = (turn + rank) % UPDATES_A_REPORT == 0;
      if (rank != frozen
          && (connection.post(job.update(rank, 2 * turn, due, frozen)) & RankUpdate.SEND_REPORT)
              != 0) {
        connection.post(job.update(rank, 2 * turn + 1, true, frozen));
      }
    } catch (IOException e) {
      refused.incrementAndGet();
    }
  }
}
