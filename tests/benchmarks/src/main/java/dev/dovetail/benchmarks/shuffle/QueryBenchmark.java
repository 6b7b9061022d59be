package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;

/** What a query and a span cost on two rank processes, and what a million queries leave behind. */
public final class QueryBenchmark {
  private static final int WARM_PAIRS = 200;
  private static final int PAIRS = 500;
  private static final int CALLS = 500;
  private static final int SPANS = 1_000_000;

  private QueryBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Programs.isRank()) {
      Programs.ranks(2, Traffic.JVM, QueryBenchmark.class, arguments);
      return;
    }
    try (Engine engine = Traffic.join(Options.builder())) {
      compare(engine);
      spans(engine);
      growth(engine);
    }
  }

  private static void compare(Engine engine) throws InterruptedException {
    Samples inQuery = new Samples();
    Samples alone = new Samples();
    for (int turn = -2 * WARM_PAIRS; turn < 2 * PAIRS; turn++) {
      boolean asQuery = ((turn + 1) & 2) == 0;
      long began = System.nanoTime();
      for (int call = 0; call < CALLS; call++) {
        if (asQuery) {
          query(engine, "benchmark");
        } else {
          shuffle(engine.context());
        }
      }
      if (turn >= 0) {
        (asQuery ? inQuery : alone).add((System.nanoTime() - began) / 1e3 / CALLS);
      }
    }
    Traffic.say(
        engine,
        "microseconds for a shuffle of 1 KiB: "
            + alone
            + ", as a query "
            + inQuery
            + ", ratio "
            + inQuery.over(alone));
  }

  private static void spans(Engine engine) throws InterruptedException {
    Samples nanos = new Samples();
    for (int round = -5; engine.rank() == 0 && round < 21; round++) {
      try (Query query = engine.context().query("spans")) {
        long began = System.nanoTime();
        for (int i = 0; i < SPANS; i++) {
          query.span("scan").close();
        }
        if (round >= 0) {
          nanos.add((double) (System.nanoTime() - began) / SPANS);
        }
      }
    }
    engine.context().barrier("spans").await();
    if (engine.rank() == 0) {
      Traffic.say(engine, "nanoseconds to open and close a span: " + nanos);
    }
  }

  private static void growth(Engine engine) throws InterruptedException {
    for (int done = 1; done <= 1_000_000; done++) {
      query(engine, "query " + done);
      if (done == 10_000 || done == 100_000 || done == 1_000_000) {
        System.gc();
        long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        Snapshot all = engine.statistics().lifetime();
        int series = all.names().stream().mapToInt(name -> all.series(name).size()).sum();
        Traffic.say(
            engine,
            "after "
                + done
                + " queries of different names: "
                + heap / 1024
                + " KiB of heap, "
                + series
                + " series");
      }
    }
  }

  private static void query(Engine engine, String name) throws InterruptedException {
    try (Query query = engine.context().query(name)) {
      shuffle(query.context());
    }
  }

  private static void shuffle(Context context) throws InterruptedException {
    try (Shuffler rows = context.shuffler("rows", 2)) {
      rows.insert(1 - context.rank(), Chunk.of(context.bufferResource().allocate(1024)));
      rows.finish().await();
      rows.extract(context.rank(), chunk -> {});
    }
  }
}
