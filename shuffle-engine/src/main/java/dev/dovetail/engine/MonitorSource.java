package dev.dovetail.engine;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.telemetry.Telemetry;
import dev.dovetail.engine.internal.telemetry.monitor.MonitorClient;
import dev.dovetail.engine.internal.telemetry.monitor.MonitorConnection;
import dev.dovetail.engine.internal.telemetry.monitor.RankProbe;
import dev.dovetail.engine.internal.telemetry.profiler.Profiler;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Statistics;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** An engine as its monitor sees it. */
final class MonitorSource implements RankProbe.Source {
  /** Rank 0 announces a random number, which tells this start of the job from any other. */
  private static final String RUN_KEY = "dovetail.run";

  private final Engine engine;

  private MonitorSource(Engine engine) {
    this.engine = engine;
  }

  /** Before the start has ended, so that the others have the number by their first update. */
  static void announceRun(Engine engine) {
    if (engine.rank() == 0) {
      engine
          .communicator()
          .announce(RUN_KEY, Long.toString(ThreadLocalRandom.current().nextLong()));
    }
  }

  /** Starts to report, and returns at once. */
  static MonitorClient connect(
      Engine engine,
      String address,
      JoinRequest request,
      @Nullable SSLContext tls,
      Telemetry telemetry,
      Profiler profiler) {
    int rank = engine.rank();

    var probe =
        new RankProbe(
            request.jobId(),
            rank,
            engine.ranks(),
            engine.communicator().host(rank),
            new MonitorSource(engine),
            telemetry,
            profiler);
    var client =
        new MonitorClient(
            rank,
            new MonitorConnection(
                address, engine.options().monitorToken().orElse(request.token()), tls),
            probe);
    client.start();
    return client;
  }

  @Override
  public long run() {
    return Long.parseLong(engine.communicator().announcements(RUN_KEY).getOrDefault(0, "0"));
  }

  @Override
  public Statistics.Reader statistics() {
    return engine.statisticsReader();
  }

  @Override
  public MemoryUsage memory() {
    return engine.bufferResource().usage();
  }

  @Override
  public long memoryWaitNanos() {
    return engine.memory.longestWaitNanos();
  }

  @Override
  public boolean isClosed() {
    return engine.isClosed();
  }

  @Override
  public Duration peerTimeout() {
    return engine.options().peerTimeout();
  }

  @Override
  public @Nullable Failure failure() {
    return engine.failure().orElse(null);
  }

  @Override
  public RankData report() {
    return engine.reportData();
  }
}
