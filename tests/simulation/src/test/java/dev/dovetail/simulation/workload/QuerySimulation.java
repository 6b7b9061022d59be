package dev.dovetail.simulation.workload;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Query;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Cluster;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Queries that share engines, some of which one rank aborts or leaves. The seed decides everything.
 */
public final class QuerySimulation {
  private static final List<String> ADDED_UP =
      List.of(
          "shuffle-payload-send",
          "shuffle-payload-recv",
          "shuffle-payload-local",
          "operations",
          "copy-host-to-disk",
          "copy-disk-to-host");

  /**
   * Each rank sends so many chunks to each in every round. The victim, if any, stops after so many
   * moves.
   */
  private record Script(
      String name,
      int rounds,
      int chunks,
      int bytes,
      long limit,
      int victim,
      boolean aborts,
      int stopsAfter) {}

  private final Cluster cluster;
  private final World world;
  private final int ranks;
  private final List<Part> parts = new ArrayList<>();

  private QuerySimulation(Cluster cluster) {
    this.cluster = cluster;
    this.world = cluster.world;
    this.ranks = cluster.machines.size();
  }

  /** Returns how many queries failed and how many succeeded on a rank. */
  public static int[] run(long seed) {
    try (Cluster cluster = new Cluster(seed, 2 + Math.floorMod(seed, 3))) {
      return new QuerySimulation(cluster).play();
    } catch (AssertionError | InterruptedException | RuntimeException e) {
      throw new AssertionError("queries of seed " + seed + ": " + e, e);
    }
  }

  private int[] play() throws InterruptedException {
    for (int number = world.random.nextInt(2, 6); number > 0; number--) {
      int rounds = world.random.nextInt(1, 4);
      int chunks = world.upTo(6);
      Script script =
          new Script(
              world.oneIn(2) ? "same" : "q" + number,
              rounds,
              chunks,
              world.pick(0, 100, 9_000, 30_000),
              world.oneIn(3) ? 100_000 : Long.MAX_VALUE,
              world.oneIn(2) ? world.random.nextInt(ranks) : -1,
              world.oneIn(2),
              world.random.nextInt(rounds * (chunks * ranks + 3)));
      cluster.engines().forEach(engine -> parts.add(new Part(engine, script)));
    }
    while (parts.stream().anyMatch(part -> !part.closed)) {
      parts.get(world.random.nextInt(parts.size())).advance();
      world.pass(world.oneIn(2) ? 0 : world.upTo(2_000_000));
      world.require(world.now() < 20 * World.SECOND, "a query hangs");
    }
    world.pass(World.SECOND);
    cluster.engines().forEach(this::checkRank);
    int failed = (int) parts.stream().filter(part -> part.query.failure().isPresent()).count();
    return new int[] {failed, parts.size() - failed};
  }

  private void checkRank(Engine engine) {
    Snapshot queries =
        Snapshot.merge(
            parts.stream()
                .filter(part -> part.engine == engine)
                .map(part -> part.query.snapshot())
                .toList());
    for (String name : ADDED_UP) {
      Summary whole = engine.statistics().lifetime().get(name);
      world.require(
          queries.get(name).equals(whole),
          "%s of rank %d is %s, and of its queries %s",
          name,
          engine.rank(),
          whole,
          queries.get(name));
    }
    world.require(engine.failure().isEmpty(), "the engine failed: %s", engine.failure());
    world.require(
        engine.bufferResource().usage().outstandingBytes() == 0
            && engine.statistics().snapshot().get("spill-disk-used").sum() == 0,
        "rank %d keeps chunks",
        engine.rank());
    for (Part part : parts) {
      MemoryUsage usage = part.query.context().bufferResource().usage();
      world.require(usage.outstandingBytes() == 0, "a closed query holds %s", usage);
    }
  }

  /** One rank's part in one query. Its calls wait for no other rank. */
  private final class Part {
    final Engine engine;
    final Script script;
    Query query;
    Shuffler rows;
    Work<Void> finishing;
    int round;
    int inserted;
    int moves;
    boolean closed;

    Part(Engine engine, Script script) {
      this.engine = engine;
      this.script = script;
    }

    void advance() throws InterruptedException {
      if (closed || (query == null && !open())) {
        return;
      }
      try {
        if (script.victim == engine.rank() && moves >= script.stopsAfter) {
          if (script.aborts) {
            query.abort(new IllegalStateException("planned"));
          }
          close();
        } else if (round == script.rounds) {
          long sent = query.snapshot().get("shuffle-payload-send").sum();
          world.require(
              sent == (long) script.rounds * script.chunks * script.bytes * (ranks - 1),
              "%s sent %d",
              script,
              sent);
          close();
        } else if (move()) {
          moves++;
        }
      } catch (DovetailException e) {
        Failure failure = e.failure();
        world.require(
            script.victim >= 0
                && failure.rank().orElse(-1) == script.victim
                && failure.kind()
                    == (script.aborts ? Failure.Kind.ABORTED : Failure.Kind.CANCELLED),
            "%s failed with %s",
            script,
            failure);
        close();
      }
    }

    private boolean open() {
      if (parts.subList(0, parts.indexOf(this)).stream()
          .noneMatch(
              part ->
                  part.engine == engine
                      && part.query == null
                      && part.script.name.equals(script.name))) {
        query = engine.context().query(script.name, script.limit);
      }
      return query != null;
    }

    private boolean move() throws InterruptedException {
      if (rows == null) {
        query.span("round");
        rows = query.context().shuffler("rows", ranks);
      } else if (inserted < script.chunks * ranks) {
        return insert();
      } else if (finishing == null) {
        finishing = rows.finish();
      } else if (finishing.isDone()) {
        finishing.await();
        List<Integer> sizes = new ArrayList<>();
        rows.extract(engine.rank(), chunk -> sizes.add(chunk.payload().size()));
        world.require(
            sizes.equals(Collections.nCopies(script.chunks * ranks, script.bytes)),
            "%s got %s",
            script,
            sizes);
        rows.close();
        rows = null;
        finishing = null;
        inserted = 0;
        round++;
      } else {
        return false;
      }
      return true;
    }

    private boolean insert() {
      Buffer payload = query.context().bufferResource().tryAllocate(script.bytes);
      if (payload == null) {
        return false;
      }
      try (Chunk chunk = Chunk.of(payload)) {
        boolean taken = rows.tryInsert(inserted % ranks, chunk);
        inserted += taken ? 1 : 0;
        return taken;
      }
    }

    /** Its shuffle and spans are left to the query. */
    private void close() {
      query.close();
      closed = true;
    }
  }
}
