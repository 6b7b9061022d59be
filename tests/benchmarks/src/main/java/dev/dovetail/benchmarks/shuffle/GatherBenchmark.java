package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers the report of rank processes to rank 0, after 100 shuffles. Arguments: {@code [RANKS]}.
 */
public final class GatherBenchmark {
  private static final List<String> JVM =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx256m", "-Xmn16m");

  private GatherBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (!Programs.isRank()) {
      Programs.ranks(
          arguments.length > 0 ? Integer.parseInt(arguments[0]) : 64, JVM, GatherBenchmark.class);
      return;
    }
    Duration patience = Duration.ofMinutes(5);
    try (Engine engine =
        Traffic.join(
            Options.builder().memoryLimit(16 << 20).startTimeout(patience).peerTimeout(patience))) {
      Traffic.shuffles(engine, 100, engine.ranks(), engine.ranks() - 1, 256);
      List<String> seconds = new ArrayList<>();
      for (int round = 0; round < 6; round++) {
        engine.context().barrier("ready").await();
        long began = System.nanoTime();
        engine.context().gatherReport(0).await();
        seconds.add(Traffic.number((System.nanoTime() - began) / 1e9));
      }
      Traffic.say(engine, engine.ranks() + " ranks, seconds for each gather in turn: " + seconds);
    }
  }
}
