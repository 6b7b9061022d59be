package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Work;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;
import java.util.List;

/** What each further peer costs a rank, from jobs of growing size in one JVM. */
public final class RanksBenchmark {
  private RanksBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.println("ranks, heap KiB a rank, series, snapshot bytes, barrier ms, gather ms");
    for (int ranks : new int[] {8, 16, 32, 64}) {
      measure(ranks);
    }
  }

  private static void measure(int ranks) throws IOException, InterruptedException {
    long before = liveHeap();
    List<Engine> job = Engine.startLocal(ranks, Options.builder().memoryLimit(8 << 20).build());
    Samples barrier = new Samples();
    Samples gather = new Samples();

    for (int round = -5; round < 9; round++) {
      long began = System.nanoTime();
      awaitAll(job.stream().map(e -> e.context().barrier("all")).toList());
      long between = System.nanoTime();
      awaitAll(job.stream().map(e -> e.context().gatherStatistics(false)).toList());

      if (round >= 0) {

        barrier.add((between - began) / 1e6);
        gather.add((System.nanoTime() - between) / 1e6);
      }
    }
    Snapshot snapshot = job.get(0).statistics().lifetime();
    int series = snapshot.names().stream().mapToInt(name -> snapshot.series(name).size()).sum();
    System.out.printf(
        "%d, %d, %d, %d, %s, %s%n",
        ranks,
        (liveHeap() - before) / ranks / 1024,
        series,
        snapshot.toBytes().length,
        barrier,
        gather);
    job.forEach(Engine::close);
  }

  private static void awaitAll(List<? extends Work<?>> works) throws InterruptedException {
    for (Work<?> work : works) {
      work.await();
    }
  }

  private static long liveHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
