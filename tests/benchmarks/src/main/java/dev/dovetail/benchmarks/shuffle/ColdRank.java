package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import java.io.IOException;

/**
 * A program that embeds the engine and times its first shuffles. It uses only the API of release
 * 0.1.0. Arguments: {@code BYTES WARMUP CALLS}.
 */
public final class ColdRank {
  private ColdRank() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int bytes = Integer.parseInt(arguments[0]);
    long began = System.nanoTime();
    try (Engine engine = Traffic.join(Options.builder())) {
      double start = (System.nanoTime() - began) / 1e9;
      Traffic.Reader reader = new Traffic.Reader();
      Traffic.shuffles(engine, Integer.parseInt(arguments[1]), 2, 1, bytes, reader);
      double seconds =
          Traffic.shuffles(engine, Integer.parseInt(arguments[2]), 2, 1, bytes, reader);
      Traffic.say(engine, "\"seconds\": " + seconds + ", \"start\": " + start);
    }
  }
}
