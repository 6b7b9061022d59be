package dev.dovetail.benchmarks.recording;

import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/**
 * What a value costs two busy threads, alone and in a pool whose idle threads have all recorded.
 */
public final class PooledThreads {
  private static final int POOL = 200;
  private static final int VALUES = 20_000_000;

  private PooledThreads() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    Samples alone = new Samples();
    Samples pooled = new Samples();
    for (int round = -5; round < 21; round++) {
      double inTwo = nanos(2);
      double inPool = nanos(POOL);
      if (round >= 0) {
        alone.add(inTwo);
        pooled.add(inPool);
      }
    }
    System.out.printf(
        "2 threads: %s ns; 2 of %d: %s ns, %s times as much%n",
        alone, POOL, pooled, pooled.over(alone));
  }

  private static double nanos(int threads) throws InterruptedException, ExecutionException {
    Distribution sizes = Statistics.create().distribution("sizes", Unit.BYTES);
    List<ExecutorService> pool =
        Stream.generate(Executors::newSingleThreadExecutor).limit(threads).toList();
    try {
      for (ExecutorService thread : pool) {
        thread.submit(() -> sizes.record(1)).get();
      }
      long began = System.nanoTime();
      List<Future<?>> busy = new ArrayList<>();
      for (ExecutorService thread : pool.subList(threads - 2, threads)) {
        busy.add(thread.submit(() -> record(sizes)));
      }
      for (Future<?> work : busy) {
        work.get();
      }
      return (System.nanoTime() - began) / (double) VALUES;
    } finally {
      pool.forEach(ExecutorService::shutdown);
    }
  }

  private static void record(Distribution sizes) {
    for (int value = 0; value < VALUES; value++) {
      sizes.record(4096 + (value & 1023));
    }
  }
}
