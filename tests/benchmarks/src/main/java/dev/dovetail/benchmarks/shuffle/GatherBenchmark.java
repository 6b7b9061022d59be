package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Gathers the report of 64 ranks to rank 0, after 100 shuffles. Arguments: {@code [processes]};
 * otherwise they share a JVM.
 */
public final class GatherBenchmark {
  private static final int RANKS = 64;
  private static final List<String> JVM =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx256m", "-Xmn16m");
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private GatherBenchmark() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Options.Builder options =
        Options.builder().memoryLimit(16 << 20).startTimeout(PATIENCE).peerTimeout(PATIENCE);
    if (Programs.isRank()) {
      measure(Traffic.join(options));
    } else if (arguments.length > 0) {
      Programs.ranks(RANKS, JVM, GatherBenchmark.class);
    } else {
      ExecutorService threads = Executors.newFixedThreadPool(RANKS);
      List<Callable<Boolean>> ranks = new ArrayList<>();
      Engine.startLocal(RANKS, options.build())
          .forEach(
              engine ->
                  ranks.add(
                      () -> {
                        measure(engine);
                        return true;
                      }));
      try {
        for (Future<Boolean> rank : threads.invokeAll(ranks)) {
          rank.get();
        }
      } finally {
        threads.shutdown();
      }
    }
  }

  private static void measure(Engine engine) throws InterruptedException {
    try (engine) {
      Traffic.shuffles(engine, 100, RANKS, RANKS - 1, 256);
      List<String> seconds = new ArrayList<>();
      for (int round = 0; round < 6; round++) {
        engine.context().barrier("ready").await();
        long began = System.nanoTime();
        engine.context().gatherReport(0).await();
        seconds.add(Traffic.number((System.nanoTime() - began) / 1e9));
      }
      Traffic.say(engine, "seconds for each gather in turn: " + seconds);
    }
  }
}
