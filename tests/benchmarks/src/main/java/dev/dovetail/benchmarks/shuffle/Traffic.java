package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** What the ranks of these benchmarks have in common. */
final class Traffic {
  static final List<String> JVM =
      List.of("-XX:+UseSerialGC", "-Xmx1g", "-Xmn24m", "-XX:MaxDirectMemorySize=2g");

  private Traffic() {}

  static Engine join(Options.Builder options) throws IOException, InterruptedException {
    return Engine.builder()
        .fromEnvironment()
        .options(options.build())
        .statistics(Statistics.create())
        .start();
  }

  /** Runs whole shuffles that deal chunks out to the other ranks' partitions; returns seconds. */
  static double shuffles(Engine engine, int calls, int partitions, int chunks, int chunkBytes)
      throws InterruptedException {
    return shuffles(engine, calls, partitions, chunks, chunkBytes, chunk -> {});
  }

  /** Reads every byte that it is given. */
  static final class Reader implements Consumer<Chunk> {
    long sum;

    @Override
    public void accept(Chunk chunk) {
      ByteBuffer bytes = chunk.payload().byteBuffer().order(ByteOrder.nativeOrder());
      long total = 0;
      for (int word = 0, words = bytes.limit() / Long.BYTES; word < words; word++) {
        total += bytes.getLong(word * Long.BYTES);
      }
      sum += total;
    }
  }

  static double shuffles(
      Engine engine, int calls, int partitions, int chunks, int chunkBytes, Consumer<Chunk> reader)
      throws InterruptedException {
    long began = System.nanoTime();
    for (int call = 0; call < calls; call++) {
      try (Shuffler shuffler = engine.context().shuffler("benchmark", partitions)) {
        for (int sent = 0, partition = 0; sent < chunks; partition = (partition + 1) % partitions) {
          if (shuffler.owner(partition) != engine.rank()) {
            shuffler.insert(partition, Chunk.of(engine.bufferResource().allocate(chunkBytes)));
            sent++;
          }
        }
        shuffler.finish().await();
        for (int partition : shuffler.localPartitions()) {
          shuffler.extract(partition, reader);
        }
      }
    }
    return (System.nanoTime() - began) / 1e9;
  }

  /** Prints on rank 0 alone. */
  static void say(Engine engine, String line) {
    if (engine.rank() == 0) {
      System.out.println(line);
    }
  }

  static String number(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }
}
