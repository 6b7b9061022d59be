package dev.dovetail.engine.internal.telemetry.monitor;

import dev.dovetail.engine.internal.telemetry.ExitHooks;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.Wording;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a rank's updates until it is closed or the process exits. Nothing that goes wrong reaches
 * the job.
 */
public final class MonitorClient implements AutoCloseable {
  /** So that a rank which is killed leaves a report, although nobody was watching. */
  private static final long REPORT_INTERVAL_NANOS = 10_000_000_000L;

  /** How long closing waits for a monitor that has been answering, and for any other. */
  private static final long LAST_WAIT_MILLIS = 3_000;

  private static final long SHORT_WAIT_MILLIS = 200;

  private final MonitorConnection connection;
  private final RankProbe probe;
  private final Thread thread;
  private final Thread exitHook;
  private volatile boolean closed;
  private volatile boolean failing;
  private volatile long answeredAt = System.nanoTime();

  public MonitorClient(int rank, MonitorConnection connection, RankProbe probe) {
    this.connection = connection;
    this.probe = probe;
    this.thread = new Thread(this::run, "dovetail-monitor-" + rank);
    this.exitHook = new Thread(this::sendLast, thread.getName() + "-exit");
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
    ExitHooks.add(exitHook);
  }

  /** Call it once the engine has closed. */
  @Override
  public void close() {
    sendLast();
    ExitHooks.remove(exitHook);
  }

  private void run() {
    long reportedAt = System.nanoTime();
    int wanted = 0;
    while (!closed) {
      long began = System.nanoTime();
      int extras =
          wanted | (began - reportedAt >= REPORT_INTERVAL_NANOS ? RankUpdate.SEND_REPORT : 0);
      reportedAt = (extras & RankUpdate.SEND_REPORT) != 0 ? began : reportedAt;
      boolean wasAsked = wanted != 0;
      wanted = send(extras, false);
      if (wanted == 0 || wasAsked) {
        LockSupport.parkNanos(RankUpdate.INTERVAL.toNanos() - (System.nanoTime() - began));
        Thread.interrupted(); // an interrupt of this thread has no meaning
      }
    }
  }

  /** On a thread of its own, since the usual one may be stuck with a monitor that does not read. */
  private void sendLast() {
    closed = true;
    LockSupport.unpark(thread);
    long waitMillis = lastWaitMillis(failing, Duration.ofNanos(System.nanoTime() - answeredAt));
    Thread sender = new Thread(() -> send(0, true), thread.getName());
    sender.setDaemon(true);
    sender.start();
    boolean interrupted = Thread.interrupted(); // a job that is being stopped must still say so
    try {
      sender.join(waitMillis);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A slow monitor counts as answering until an update has taken as long as the last one may. */
  static long lastWaitMillis(boolean failing, Duration sinceAnswer) {
    boolean answers =
        !failing && sinceAnswer.minus(RankUpdate.INTERVAL).toMillis() < LAST_WAIT_MILLIS;
    return answers ? LAST_WAIT_MILLIS : SHORT_WAIT_MILLIS;
  }

  private int send(int extras, boolean isLast) {
    try {
      int wanted = connection.post(probe.update(extras, isLast));
      answeredAt = System.nanoTime();
      failing = false;
      return wanted;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (!failing) {
        String why =
            Wording.printable(
                e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
        System.getLogger("dev.dovetail.engine.monitor")
            .log(
                System.Logger.Level.WARNING,
                "cannot report to the monitor at "
                    + connection.address
                    + ": "
                    + why
                    + (e instanceof SocketException
                            && !(e instanceof ConnectException)
                            && connection.address.startsWith("http:")
                        ? "; if it uses TLS, give its https:// address"
                        : "")
                    + "; the job goes on");
      }
      failing = true;
      return 0;
    }
  }
}
