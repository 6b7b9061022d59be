package dev.dovetail.benchmarks.shuffle;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.dovetail.benchmarks.measure.MonitorProcess;
import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Span;
import dev.dovetail.profile.Failure;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.testing.Ports;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Three rank processes run queries that shuffle, spill and are cancelled or aborted. They reset,
 * are scraped, and report to a monitor whose page is open. Each minute every rank prints its live
 * heap, direct memory, threads and descriptors, and the first the monitor's; all should stay flat.
 * Arguments: {@code [MINUTES [PAUSE_MILLIS]]}; the pause between rounds leaves the machine to other
 * work.
 */
public final class Soak {
  private static final long MINUTE_NANOS = 60_000_000_000L;

  private final Engine engine;
  private final int port;
  private long rounds;
  private long stopped;

  private Soak(Engine engine, int port) {
    this.engine = engine;
    this.port = port;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Programs.isRank()) {
      // The serial collector leaves some garbage in place, unless told to compact it all.
      List<String> jvm = List.of("-XX:+UseSerialGC", "-Xmx128m", "-XX:MarkSweepDeadRatio=0");
      Programs.ranks(
          List.of("-n", "3", "--monitor-port", "" + Ports.free()), jvm, Soak.class, arguments);
      return;
    }
    int minutes = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20;
    int pauseMillis = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
    try (Engine engine = Traffic.join(Options.builder().memoryLimit(4 << 20));
        PrometheusEndpoint endpoint = PrometheusEndpoint.serve(engine, 0)) {
      Soak soak = new Soak(engine, endpoint.port());
      Thread reader = engine.rank() == 0 ? MonitorProcess.watch(soak.monitor()) : null;
      long began = System.nanoTime();
      for (long minute = 0; minute < minutes; ) {
        soak.round();
        Thread.sleep(pauseMillis);
        long[] elapsed = {(System.nanoTime() - began) / MINUTE_NANOS};
        long agreed = engine.context().allReduce("clock", elapsed, Reduction.MAX).await()[0];
        if (agreed > minute) {
          minute = agreed;
          soak.print(minute);
          if (reader != null) {
            soak.printMonitor(minute, reader);
          }
        }
      }
      if (reader != null) {
        reader.interrupt();
      }
    }
  }

  /** All ranks draw the same numbers, so they agree on what a round does. */
  private void round() throws IOException, InterruptedException {
    SplittableRandom random = new SplittableRandom(++rounds);
    String name = "query-" + rounds;
    try (Query query =
        random.nextBoolean()
            ? engine.context().query(name)
            : engine.context().query(name, 1 << 20)) {
      boolean gathers = random.nextInt(20) == 0;
      shuffle(query, random);
      if (gathers && query.gatherReport().await().rankCount() != engine.ranks()) {
        throw new IllegalStateException("the report of " + name + " lacks a rank");
      }
    } catch (DovetailException e) {
      if (e.failure().kind() != Failure.Kind.CANCELLED
          && e.failure().kind() != Failure.Kind.ABORTED) {
        throw e;
      }
      stopped++;
    }
    engine.context().barrier("round").await();
    if (random.nextInt(5) == 0) {
      engine.reset();
    }
    if (random.nextInt(10) == 0) {
      MonitorProcess.fetch("http://127.0.0.1:" + port + (rounds % 4 == 0 ? "/flight" : "/metrics"));
    }
    if (random.nextInt(200) == 0 && engine.rank() == 0) {
      MonitorProcess.fetch(monitor() + (rounds % 4 == 0 ? "/job" : "/metrics"));
    }
  }

  private void shuffle(Query query, SplittableRandom random) throws InterruptedException {
    int stopper = random.nextInt(4 * engine.ranks());
    boolean aborts = random.nextBoolean();
    int chunkBytes = 1 << random.nextInt(6, 18);
    int chunksEach = random.nextInt(1, 13);
    Context context = query.context();
    try (Span span = query.span("exchange");
        Shuffler shuffler = context.shuffler("rows", 2 * engine.ranks())) {
      for (int i = 0; i < chunksEach * shuffler.partitions(); i++) {
        Chunk chunk = Chunk.of(new byte[8], context.bufferResource().allocate(chunkBytes));
        shuffler.insert(i % shuffler.partitions(), chunk);
        span.addRows(1);
      }
      if (stopper == engine.rank() && aborts) {
        query.abort(new IllegalStateException("the soak says so"));
      } else if (stopper == engine.rank()) {
        shuffler.cancel("the soak says so");
      }
      shuffler.finish().await();
      long[] bytes = {0};
      for (int partition : shuffler.localPartitions()) {
        shuffler.extract(partition, chunk -> bytes[0] += chunk.payload().size());
      }
      if (bytes[0] != 2L * engine.ranks() * chunksEach * chunkBytes) {
        throw new IllegalStateException("round " + rounds + " brought " + bytes[0] + " bytes");
      }
    }
  }

  private String monitor() {
    return engine.options().monitor().orElseThrow();
  }

  /** The monitor runs in the launcher, which is this rank's parent. */
  private void printMonitor(long minute, Thread reader) throws IOException {
    if (!reader.isAlive()) {
      throw new IllegalStateException("the monitor's page has failed");
    }
    Path process =
        Path.of("/proc", Long.toString(ProcessHandle.current().parent().orElseThrow().pid()));
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"));
        Stream<String> status = Files.lines(process.resolve("status"))) {
      System.out.printf(
          "minute %d: the monitor has %s, %d descriptors%n",
          minute,
          status
              .filter(line -> line.matches("(VmRSS|Threads):.*"))
              .map(line -> line.replaceAll(":?\\s+", " "))
              .collect(Collectors.joining(", ")),
          descriptors.count());
    }
  }

  private void print(long minute) {
    System.gc();
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    System.out.printf(
        "minute %d: heap %d KiB, direct %d KiB, %d threads, %d descriptors; %d queries,"
            + " %d cancelled or aborted, %d resets, %d MiB spilled, %d bytes outstanding%n",
        minute,
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 10,
        direct >> 10,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        system.getOpenFileDescriptorCount(),
        rounds,
        stopped,
        engine.report().resets(),
        engine.bufferResource().usage().spilledBytes() >> 20,
        engine.bufferResource().usage().outstandingBytes());
  }
}
