package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.verdict.Plant.Kind;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.RankReport;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Statistics;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's process. It runs each job that its input names on a new engine, and saves the report.
 */
final class PlannedRank {
  private static final Logger LOG = Logger.getLogger("dev.dovetail.engine.lifecycle");
  private static final int CHUNK_BYTES = 8 << 10;
  private static final int BULK_CHUNK_BYTES = 256 << 10;
  private static final int BYTES_PER_RANK = 256 << 10;
  private static final int BULK_BYTES_PER_RANK = 8 << 20;
  private static final long SMALL_LIMIT = 4 << 20;
  private static final double NOISE = 0.1;

  private final PlannedJob job;
  private final List<Plant> plants;
  private final int rank;
  private final Effort effort = new Effort();
  private final SplittableRandom random;
  private @Nullable SlowLink link;
  private Object[] liveObjects = {};
  private long collectingNanos;

  private PlannedRank(PlannedJob job, int mask, int rank) {
    this.job = job;
    this.plants = job.active(mask);
    this.rank = rank;

    this.random = new SplittableRandom(job.seed() * PlannedJob.MAX_RANKS + rank);
  }

  /** Takes the rank and the folder. Each line is a seed and a mask. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[1]);
    LOG.setLevel(Level.WARNING);
    BufferedReader jobs =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = jobs.readLine()) != null; ) {
      String[] words = line.split(" ", -1);
      int mask = Integer.parseInt(words[1]);
      PlannedJob job = PlannedJob.draw(Long.parseLong(words[0]));
      new PlannedRank(job, mask, Integer.parseInt(arguments[0]))
          .run(folder, job.reports(folder, mask));
      System.gc();
      System.out.println("done");
    }
  }

  private void run(Path folder, Path reports) throws IOException, InterruptedException {
    Rendezvous rendezvous = Rendezvous.files(folder.resolve("meeting"));
    for (Plant plant : plants) {
      // Higher ranks dial lower ones.
      if (plant.kind() == Kind.SLOW_LINK && rank == Math.max(plant.rank(), plant.peer())) {
        rendezvous =
            link =
                new SlowLink(
                    rendezvous, Math.min(plant.rank(), plant.peer()), rank == plant.rank());
      }
      if (plant.kind() == Kind.GC && rank == plant.rank()) {
        liveObjects = IntStream.range(0, 500_000).mapToObj(i -> new int[] {i}).toArray();
      }
    }
    boolean spills =
        plants.stream().anyMatch(plant -> plant.kind() == Kind.SPILL && plant.rank() == rank);
    Options options =
        Options.builder()
            .memoryLimit(spills ? SMALL_LIMIT : 128 << 20)
            .maxChunkSize(BULK_CHUNK_BYTES)
            .spillDirectory(folder)
            .build();
    try (Engine engine =
        Engine.builder()
            .statistics(Statistics.create())
            .options(options)
            .rank(rank, job.ranks())
            .rendezvous(rendezvous)
            .jobId(String.valueOf(reports.getFileName()))
            .start()) {
      engine.context().barrier("start").await();
      engine.reset();
      System.out.println("started");
      engine.context().barrier("start").await();
      for (int step = 0; step < PlannedJob.STEPS; step++) {
        step(engine.context(), step);
      }
      RankReport report = engine.report();
      engine.context().barrier("end").await();
      report.write(reports.resolve("rank-" + rank + ".dvt"));
    } finally {
      if (link != null) {
        link.close();
      }
      Reference.reachabilityFence(liveObjects);
    }
  }

  private void step(Context context, int step) throws InterruptedException {
    double half = PlannedJob.STEP_NANOS / 2.0 / job.ranksPerCore();
    spend(
        half * random.nextDouble(1 - NOISE, 1 + NOISE)
            + extra(Kind.OWN_CODE, step)
            + extra(Kind.IMBALANCE, step));
    collect(step);
    for (Plant plant : plants) {
      if (link != null && plant.kind() == Kind.SLOW_LINK) {
        link.throttle(
            plant.covers(step) ? (double) plant.nanosPerStep() * job.ranks() / BYTES_PER_RANK : 0);
      }
    }
    try (Shuffler rows = context.shuffler("rows", job.ranks())) {
      for (int partition = 0; partition < job.ranks(); partition++) {
        insert(
            rows,
            partition,
            (int) (BYTES_PER_RANK * load(partition, step, half) / job.ranks()),
            CHUNK_BYTES);
      }
      rows.finish().await();
      long[] bytes = {0};
      rows.extract(
          rank,
          chunk -> {
            if (bytes[0] == 0) {
              spend(extra(Kind.CONSUMER, step));
            }
            bytes[0] += chunk.payload().size();
          });
      spend(half * random.nextDouble(1 - NOISE, 1 + NOISE) * (double) bytes[0] / BYTES_PER_RANK);
    }
    if (job.plants().stream().anyMatch(plant -> plant.kind() == Kind.SPILL && plant.covers(step))) {
      try (Shuffler bulk = context.shuffler("bulk", job.ranks())) {
        for (int turn = 1; turn <= job.ranks(); turn++) {
          insert(
              bulk,
              (rank + turn) % job.ranks(),
              BULK_BYTES_PER_RANK / job.ranks(),
              BULK_CHUNK_BYTES);
        }
        bulk.finish().await();
        bulk.extract(rank, chunk -> {});
      }
    }
  }

  /** Returns a partition's bytes over the mean. A hot one takes them from all the others. */
  private double load(int partition, int step, double nanosAtMean) {
    for (Plant plant : plants) {
      if (plant.kind() == Kind.SKEW && plant.covers(step)) {
        double hot =
            Math.min(
                0.95 * job.ranks(),
                job.ranksPerCore() + (double) plant.nanosPerStep() / nanosAtMean);
        return partition == plant.rank() ? hot : (job.ranks() - hot) / (job.ranks() - 1);
      }
    }
    return 1;
  }

  private double extra(Kind kind, int step) {
    return (double)
        plants.stream()
            .filter(plant -> plant.kind() == kind && plant.covers(step))
            .filter(plant -> rank == (kind == Kind.IMBALANCE ? step % job.ranks() : plant.rank()))
            .mapToLong(Plant::nanosPerStep)
            .sum();
  }

  private void collect(int step) {
    collectingNanos -= (long) extra(Kind.GC, step);
    while (collectingNanos < 0) {
      long began = System.nanoTime();
      System.gc();
      collectingNanos += System.nanoTime() - began;
    }
  }

  private void spend(double nanos) {
    if (job.computing()) {
      effort.compute((long) nanos);
    } else {
      Effort.sleep((long) nanos);
    }
  }

  private static void insert(Shuffler shuffler, int partition, int bytes, int chunkBytes)
      throws InterruptedException {
    for (int left = bytes; left > 0; left -= chunkBytes) {
      shuffler.insert(partition, Chunk.of(shuffler.allocate(Math.min(left, chunkBytes))));
    }
  }
}
