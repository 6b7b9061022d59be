package dev.dovetail.prometheus.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.sun.net.httpserver.HttpExchange;
import java.net.InetAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a closing endpoint open until each Prometheus server has scraped it once more. Without that
 * scrape, a clean end and a crash look the same to the server. Any thread may use it.
 */
public final class FinalScrape {
  /** Prometheus sends it with every scrape; browsers and scripts do not. */
  private static final String SCRAPE_HEADER = "x-prometheus-scrape-timeout-seconds";

  private static final int MAX_SERVERS = 16;

  private record Schedule(long lastNanos, long intervalNanos) {
    /** The margin of one interval covers a late scrape. */
    long nanosUntilOverdue(long now) {
      return lastNanos + 2 * intervalNanos - now;
    }
  }

  private final long limitNanos;

  /** The servers that have not had a final scrape, the latest last. */
  private final Map<InetAddress, Schedule> servers = new LinkedHashMap<>();

  private volatile boolean begun;

  public FinalScrape(Duration limit) {
    limitNanos = limit.toNanos();
  }

  /** Whether a scrape that starts now is a final one. */
  public boolean hasBegun() {
    return begun;
  }

  /** Notes a scrape before it is answered, so that a close cannot overlook its server. */
  synchronized void recordStart(HttpExchange request) {
    if (begun || !request.getRequestHeaders().containsKey(SCRAPE_HEADER)) {
      return;
    }
    long now = System.nanoTime();
    Schedule before = servers.remove(request.getRemoteAddress().getAddress());
    // The gap after a late scrape is too short, but no interval is shorter than its timeout.
    long intervalNanos =
        before == null ? limitNanos : Math.max(now - before.lastNanos(), timeoutNanos(request));
    servers.put(request.getRemoteAddress().getAddress(), new Schedule(now, intervalNanos));
    if (servers.size() > MAX_SERVERS) {
      servers.remove(servers.keySet().iterator().next());
    }
  }

  private long timeoutNanos(HttpExchange request) {
    try {
      double seconds = Double.parseDouble(request.getRequestHeaders().getFirst(SCRAPE_HEADER));
      return (long) Math.min((double) limitNanos, seconds * 1e9);
    } catch (NumberFormatException unreadable) {
      return 0;
    }
  }

  /** Notes that a final scrape was answered in full. */
  synchronized void recordFinal(HttpExchange request) {
    if (request.getRequestHeaders().containsKey(SCRAPE_HEADER)) {
      servers.remove(request.getRemoteAddress().getAddress());
      notifyAll();
    }
  }

  /** Waits until every server has scraped or is overdue, the limit passes, or an interrupt. */
  public synchronized void await() {
    begun = true;
    long deadlineNanos = System.nanoTime() + limitNanos;
    try {
      for (long left = nanosLeft(deadlineNanos); left > 0; left = nanosLeft(deadlineNanos)) {
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private long nanosLeft(long deadlineNanos) {
    long now = System.nanoTime();
    long latest =
        servers.values().stream().mapToLong(each -> each.nanosUntilOverdue(now)).max().orElse(0);
    return Math.min(latest, deadlineNanos - now);
  }
}
