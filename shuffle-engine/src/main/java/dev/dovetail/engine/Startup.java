package dev.dovetail.engine;

import dev.dovetail.buffer.internal.JvmLimits;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.buffer.internal.Platform;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.tcp.TcpNetwork;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.telemetry.Telemetry;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;

/** Brings engines up on real sockets and threads, and leaves nothing behind when that fails. */
final class Startup {
  private Startup() {}

  /** Returns the memory limit that options ask for, if this JVM can honour it. */
  static long limitBytes(Options options) {
    long limit =
        options.memoryLimit().orElseGet(() -> JvmLimits.defaultLimit(options.ranksInJvm()));
    long allowed = JvmLimits.directBytes();
    if (limit > allowed / options.ranksInJvm()) {
      throw new IllegalArgumentException(
          ("a memory limit of %s for each of %d ranks is above this JVM's %s of direct memory:"
                  + " lower it to %dMiB, or raise -XX:MaxDirectMemorySize")
              .formatted(
                  Sizes.format(limit),
                  options.ranksInJvm(),
                  Sizes.format(allowed),
                  (allowed / options.ranksInJvm()) >> 20));
    }
    return limit;
  }

  static Engine start(JoinRequest request, Statistics statistics, Options options)
      throws IOException, InterruptedException {
    int rank = request.rank();
    Budget budget = Budget.of(limitBytes(options), options.maxChunkSize(), request.ranks());
    SSLContext tls = options.loadTls();
    Transports transports = new Transports(rank, options, tls, budget);
    Threads threads = Threads.system(rank);
    Platform platform = Platform.system(threads.driver::handBack);
    Memory memory = new Memory(statistics, platform, budget.limitBytes());
    Network network = null;
    Engine engine = null;
    try {
      // Before the ranks meet, so that a bad spill folder is this rank's own clear error.
      memory.configure(
          budget.limitBytes(), budget.floorBytes(), options.spillDirectory(), options.timeout());
      memory.shareHeap(options.ranksInJvm());
      network = connect(request, transports, statistics, options);
      Wiring wiring =
          new Wiring(rank, request.ranks(), network, threads, platform, transports.compression());
      engine =
          new Engine(
              wiring, statistics, memory, budget.withChannels(transports.channelBytes()), options);
      engine.awaitStart();
      engine.reportToMonitor(request, tls);
      return engine;
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      if (engine != null) {
        engine.close();
      } else if (network != null) {
        network.close();
      }
      memory.close();
      throw e;
    }
  }

  private static Network connect(
      JoinRequest request, Transports transports, Statistics statistics, Options options)
      throws IOException, InterruptedException {
    AtomicLong recordedUntil = new AtomicLong(System.nanoTime());
    Runnable recordWait =
        () -> {
          long now = System.nanoTime();
          // The option reaches the statistics only once the engine runs.
          if (options.statisticsEnabled().orElse(true)) {
            Telemetry.blockedTime(statistics, BlockCause.CONNECT)
                .add(now - recordedUntil.getAndSet(now));
          }
        };
    try {
      return TcpNetwork.connect(request, transports, recordWait);
    } finally {
      recordWait.run();
    }
  }

  static List<Engine> startLocal(int ranks, Options options)
      throws IOException, InterruptedException {
    if (ranks < 1) {
      throw new IllegalArgumentException("a job has at least one rank, not " + ranks);
    }
    Options shared = options.toBuilder().ranksInJvm(Math.max(ranks, options.ranksInJvm())).build();
    Rendezvous rendezvous = Rendezvous.inMemory();
    Set<Engine> started = new ConcurrentSkipListSet<>(Comparator.comparingInt(Engine::rank));
    ExecutorService starters = Executors.newFixedThreadPool(ranks);
    CompletionService<Boolean> outcomes = new ExecutorCompletionService<>(starters);
    boolean whole = false;
    try {
      for (int rank = 0; rank < ranks; rank++) {
        Engine.Builder builder =
            Engine.builder()
                .statistics(Statistics.create())
                .options(shared)
                .rank(rank, ranks)
                .rendezvous(rendezvous);
        var unused = outcomes.submit(() -> started.add(builder.start()));
      }
      for (int rank = 0; rank < ranks; rank++) {
        outcomes.take().get();
      }
      whole = true;
      return List.copyOf(started);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException io ? io : new IOException(e.getCause());
    } finally {
      starters.shutdownNow();
      if (!whole) {
        try {
          starters.awaitTermination(1, TimeUnit.MINUTES);
        } finally {
          started.forEach(Engine::close);
        }
      }
    }
  }
}
