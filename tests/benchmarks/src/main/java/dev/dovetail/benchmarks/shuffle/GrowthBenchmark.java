package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * How an engine's time grows with spilled partitions and with open operations of one name, and what
 * a used partition costs in heap. Arguments: {@code [ROUNDS]}.
 */
public final class GrowthBenchmark {
  /** Runs a job of some size, and returns its seconds. */
  private interface Job {
    double run(Engine engine, int size) throws InterruptedException;
  }

  private static final int WARM_ROUNDS = 2;
  private static final int CHUNK_BYTES = 256;

  private GrowthBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Programs.isRank()) {
      List<String> jvm = List.of("-XX:+UseSerialGC", "-Xms2g", "-Xmx2g", "-Xmn1g");
      Programs.ranks(2, jvm, GrowthBenchmark.class, arguments);
      return;
    }
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 9;
    try (Engine engine = Traffic.join(Options.builder().memoryLimit(2 << 20))) {
      compare(engine, "spilled partitions a rank", 40_000, rounds, GrowthBenchmark::spill);
      compare(engine, "open barriers of one name", 10_000, rounds, GrowthBenchmark::barriers);
      heapOfAPartition(engine, 400_000);
    }
  }

  private static void compare(Engine engine, String what, int size, int rounds, Job job)
      throws InterruptedException {
    Samples small = new Samples();
    Samples large = new Samples();
    for (int round = -WARM_ROUNDS; round < rounds; round++) {
      double tenSmall = 0;
      for (int i = 0; i < 10; i++) {
        tenSmall += job.run(engine, size);
      }
      double oneLarge = job.run(engine, 10 * size);
      if (round >= 0) {
        small.add(tenSmall * 100);
        large.add(oneLarge * 1000);
      }
    }
    Traffic.say(
        engine,
        "%d and %d %s: %s ms and %s ms, ratio %s"
            .formatted(size, 10 * size, what, small, large, large.over(small)));
  }

  /** The budget holds about 5,000 chunks, so nearly every partition spills and is read back. */
  private static double spill(Engine engine, int partitions) throws InterruptedException {
    engine.context().barrier("ready").await();
    return Traffic.shuffles(engine, 1, 2 * partitions, partitions, CHUNK_BYTES);
  }

  /** Rank 0 opens all before rank 1 opens any, so that all are open at once. */
  private static double barriers(Engine engine, int count) throws InterruptedException {
    Context context = engine.context();
    context.barrier("ready").await();
    long began = System.nanoTime();
    if (engine.rank() == 1) {
      context.barrier("opened").await();
    }
    List<Work<?>> works = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      works.add(context.barrier("step"));
    }
    if (engine.rank() == 0) {
      context.barrier("opened").await();
    }
    for (Work<?> work : works) {
      work.await();
    }
    return (System.nanoTime() - began) / 1e9;
  }

  private static void heapOfAPartition(Engine engine, int partitions) throws InterruptedException {
    long before = liveHeapBytes();
    try (Shuffler shuffler = engine.context().shuffler("held", 2 * partitions)) {
      for (int partition = engine.rank(); partition < 2 * partitions; partition += 2) {
        shuffler.insert(partition, Chunk.of(shuffler.allocate(CHUNK_BYTES)));
      }
      shuffler.finish().await();
      double bytes = (double) (liveHeapBytes() - before) / partitions;
      Traffic.say(
          engine, "heap bytes of a partition with one spilled chunk: " + Traffic.number(bytes));
    }
  }

  private static long liveHeapBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
