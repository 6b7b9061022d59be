package dev.dovetail.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Has all ranks collect garbage at the same step, so that their pauses overlap instead of each
 * holding up all the others in turn. Automatic collection stays on: a heap may fill between steps.
 */
final class CoordinatedCollection {
  private final int everySteps;
  private final double freeHeapBelow;
  private final Statistics statistics;
  private final JobRanks ranks;
  private final Function<byte[], Work<List<byte[]>>> allGather;
  private long steps;
  private double freeAfterCollection = 1;
  private boolean warned;

  CoordinatedCollection(
      Options options,
      Statistics statistics,
      JobRanks ranks,
      Function<byte[], Work<List<byte[]>>> allGather) {
    this.everySteps = options.gcEverySteps();
    this.freeHeapBelow = options.gcFreeHeapBelow();
    this.statistics = statistics;
    this.ranks = ranks;
    this.allGather = allGather;
  }

  synchronized boolean endStep() throws InterruptedException {
    boolean due = everySteps > 0 && ++steps % everySteps == 0;
    if (!due && !(freeHeapBelow > 0 && isAnyHeapLow())) {
      return false;
    }
    ProcessHandle process = ProcessHandle.current();
    int rank = ranks.self();
    byte[] jvm =
        (ranks.hosts().apply(rank) + " " + process.pid() + " " + process.info().startInstant())
            .getBytes(UTF_8);
    List<byte[]> jvms = allGather.apply(jvm).await();
    if (jvms.subList(0, rank).stream().noneMatch(other -> Arrays.equals(other, jvm))) {
      collect();
    }
    // Ranks that share the collector's JVM must not judge their heap before it has collected.
    allGather.apply(new byte[0]).await();
    freeAfterCollection = freeHeap();
    return true;
  }

  /** When live data alone is past the threshold, collecting at every step would free nothing. */
  private boolean isAnyHeapLow() throws InterruptedException {
    double threshold =
        freeAfterCollection > freeHeapBelow ? freeHeapBelow : freeAfterCollection / 2;
    byte[] vote = new byte[freeHeap() < threshold ? 1 : 0];
    return allGather.apply(vote).await().stream().anyMatch(other -> other.length > 0);
  }

  private void collect() {
    WeakReference<Object> probe = new WeakReference<>(new Object());
    System.gc();
    boolean collected = probe.refersTo(null);
    Labels outcome = Labels.of("outcome", collected ? "collected" : "disabled");
    statistics.counter(Catalogue.GC_COORDINATED, outcome).increment();
    if (!collected && !warned) {
      warned = true;
      System.getLogger(Context.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "coordinated collection has no effect: this JVM ignores System.gc(), as under"
                  + " -XX:+DisableExplicitGC");
    }
  }

  private static double freeHeap() {
    Runtime runtime = Runtime.getRuntime();
    return 1 - (double) (runtime.totalMemory() - runtime.freeMemory()) / runtime.maxMemory();
  }
}
