package dev.dovetail.simulation.world;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.Assembly;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Work;
import java.util.ArrayList;
import java.util.List;

/** Engines in a simulated world, for a test that decides by itself what happens when. */
public final class Cluster implements AutoCloseable {
  public static final Options OPTIONS =
      Options.builder().memoryLimit(1 << 20).maxChunkSize(32 << 10).statisticsEnabled(true).build();

  public final World world;
  public final List<Machine> machines;
  private final List<Assembly> assemblies = new ArrayList<>();
  private final LogWatch watch;

  /** Starts all ranks, and waits for them. */
  public Cluster(long seed, int ranks) {
    this(seed, ranks, ranks, OPTIONS);
    awaitStart();
  }

  /** Starts only the first ranks; the caller speaks for the others. */
  public Cluster(long seed, int ranks, int engines, Options options) {
    world = new World(seed, null);
    watch = new LogWatch(world);
    machines = Machine.cluster(world, ranks, 1 << 20);
    for (Machine machine : machines.subList(0, engines)) {
      assemblies.add(Assembly.of(machine.wiring(), options, 1 << 20));
    }
  }

  public void awaitStart() {
    assemblies.forEach(assembly -> await(assembly.started()));
  }

  public Engine engine(int rank) {
    return assemblies.get(rank).engine();
  }

  public List<Engine> engines() {
    return assemblies.stream().map(Assembly::engine).toList();
  }

  /** Runs the world until some work has ended, and returns its result or throws its failure. */
  public <T> T await(Work<T> work) {
    world.runUntil(work::isDone);
    try {
      return work.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Closes the engines, which must leave nothing behind. */
  @Override
  public void close() {
    try (watch) {
      engines().forEach(Engine::close);
      world.settle();
      for (Assembly assembly : assemblies) {
        MemoryUsage usage = assembly.memory().usage();
        world.require(usage.usedBytes() + usage.reservedBytes() == 0, "memory leaked: %s", usage);
      }
    }
  }
}
