package dev.dovetail.benchmarks.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.arrow.ArrowBatch;
import dev.dovetail.arrow.ArrowShuffler;
import dev.dovetail.arrow.Partitioning;
import dev.dovetail.arrow.RangeSampler;
import dev.dovetail.arrow.SortKey;
import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * What sketching and range partitioning cost an Arrow shuffle between two ranks, by turns with the
 * plain hash. The batches are made beforehand, and what arrives is only counted.
 */
public final class PartitioningCost {
  private static final int RANKS = 2;
  private static final int PARTITIONS = 16;
  private static final int BATCH_ROWS = 65_536;
  private static final int BATCHES = 32;
  private static final int WARM_UP_ROUNDS = 5;

  private enum Variant {
    HASH,
    SKETCH,
    RANGE
  }

  private record Table(String name, boolean textKey, boolean zipf, int payloadBytes) {}

  private PartitioningCost() {}

  /** Takes the number of rounds (default 101). */
  public static void main(String[] args) throws Exception {
    int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 101;
    List<Engine> engines =
        Engine.startLocal(RANKS, Options.builder().memoryLimit(1L << 30).build());
    ExecutorService threads = Executors.newFixedThreadPool(RANKS);
    try (BufferAllocator allocator = new RootAllocator()) {
      for (Table table :
          List.of(
              new Table("unique long, 100 B", false, false, 100),
                  new Table("Zipf long, 100 B", false, true, 100),
              new Table("unique text, 100 B", true, false, 100),
                  new Table("unique long, 8 B", false, false, 8))) {
        List<List<VectorSchemaRoot>> batches =
            IntStream.range(0, RANKS).mapToObj(rank -> make(table, allocator, rank)).toList();
        Map<Variant, Samples> millis = new EnumMap<>(Variant.class);
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
          for (int turn = 0; turn < Variant.values().length; turn++) {
            Variant variant =
                Variant.values()[Math.floorMod(round + turn, Variant.values().length)];
            List<Callable<Long>> ranks =
                engines.stream()
                    .<Callable<Long>>map(
                        engine ->
                            () -> shuffle(engine, allocator, batches.get(engine.rank()), variant))
                    .toList();
            long start = System.nanoTime();
            long rows = 0;
            for (Future<Long> rank : threads.invokeAll(ranks)) {
              rows += rank.get();
            }
            if (rows != (long) RANKS * BATCHES * BATCH_ROWS) {
              throw new IllegalStateException("only " + rows + " rows arrived");
            }
            if (round >= 0) {
              millis
                  .computeIfAbsent(variant, any -> new Samples())
                  .add((System.nanoTime() - start) / 1e6);
            }
          }
        }
        Samples hash = Objects.requireNonNull(millis.get(Variant.HASH));
        System.out.printf(
            "%-20s hash %s ms; sketching %s; ranges take %s times as long%n",
            table.name,
            hash,
            Objects.requireNonNull(millis.get(Variant.SKETCH)).over(hash).asOverhead(),
            Objects.requireNonNull(millis.get(Variant.RANGE)).over(hash));
        batches.forEach(ofRank -> ofRank.forEach(VectorSchemaRoot::close));
      }
    } finally {
      engines.forEach(Engine::close);
      threads.shutdown();
    }
  }

  /** Includes sampling and gathering the ranges, and gathering the sketches. */
  private static long shuffle(
      Engine engine, BufferAllocator allocator, List<VectorSchemaRoot> batches, Variant variant)
      throws InterruptedException {
    Partitioning partitioning = Partitioning.byHash(PARTITIONS, "key");
    if (variant == Variant.RANGE) {
      RangeSampler sampler = new RangeSampler(PARTITIONS, SortKey.ascending("key"));
      batches.forEach(sampler::add);
      partitioning = sampler.gather(engine.context(), "ranges");
    }
    ArrowShuffler.Builder builder =
        ArrowShuffler.builder(engine, batches.get(0).getSchema(), allocator)
            .partitioning(partitioning);
    long[] rows = {0};
    Consumer<ArrowBatch> count = batch -> rows[0] += batch.root().getRowCount();
    try (ArrowShuffler shuffler =
        (variant == Variant.SKETCH ? builder.nameKeys() : builder).open("rows")) {
      for (VectorSchemaRoot batch : batches) {
        shuffler.insert(batch);
        shuffler.consume(count, Duration.ZERO);
      }
      shuffler.finish();
      if (variant == Variant.SKETCH) {
        shuffler.gatherStatistics();
      }
      while (shuffler.consume(count, Duration.ofSeconds(1))) {
        // The engine fails the shuffle if it makes no progress, so this ends.
      }
    }
    return rows[0];
  }

  private static List<VectorSchemaRoot> make(Table table, BufferAllocator allocator, int rank) {
    SplittableRandom random = new SplittableRandom(rank);
    List<VectorSchemaRoot> batches = new ArrayList<>();
    byte[] bytes = new byte[table.payloadBytes];
    for (int batch = 0; batch < BATCHES; batch++) {
      FieldVector keys =
          table.textKey ? new VarCharVector("key", allocator) : new BigIntVector("key", allocator);
      FixedSizeBinaryVector payloads =
          new FixedSizeBinaryVector("payload", allocator, bytes.length);
      payloads.allocateNew(BATCH_ROWS);
      for (int row = 0; row < BATCH_ROWS; row++) {
        long key =
            table.zipf
                ? (long) Math.pow(1e6, random.nextDouble())
                : random.nextLong(1_000_000_000_000L);
        if (keys instanceof VarCharVector texts) {
          texts.setSafe(row, ("Customer#" + key).getBytes(UTF_8));
        } else {
          ((BigIntVector) keys).setSafe(row, key);
        }
        random.nextBytes(bytes);
        payloads.set(row, bytes);
      }
      VectorSchemaRoot root = VectorSchemaRoot.of(keys, payloads);
      root.setRowCount(BATCH_ROWS);
      batches.add(root);
    }
    return batches;
  }
}
