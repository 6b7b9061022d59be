package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.verdict.Plant.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A stepping job, drawn from a seed. Each step reads, shuffles, and works on what it received.
 *
 * @param computing whether its time goes to real work or to sleeps
 * @param pattern how its causes lie in time, for the report
 */
record PlannedJob(long seed, int ranks, boolean computing, String pattern, List<Plant> plants) {
  static final int MAX_RANKS = 8;
  static final int STEPS = 40;
  static final long STEP_NANOS = 25_000_000;

  static PlannedJob draw(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int ranks = random.nextInt(2, MAX_RANKS + 1);
    boolean computing = random.nextBoolean();
    int shape = random.nextInt(10);
    List<Integer> order = new ArrayList<>(IntStream.range(0, ranks).boxed().toList());
    Collections.shuffle(order, new Random(random.nextLong()));
    List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
    Collections.shuffle(kinds, new Random(random.nextLong()));
    List<Plant> plants = new ArrayList<>();
    String pattern;
    if (shape < 2) {
      pattern = "healthy";
    } else if (shape < 7 && kinds.get(0) == Kind.IMBALANCE) {
      pattern = "moving";
      plants.add(plant(random, Kind.IMBALANCE, order, 0, 0, STEPS, 0.6));
    } else if (shape < 7) {
      pattern = shape < 5 ? "steady" : "brief";
      int length = shape < 5 ? STEPS : random.nextInt(2, 11);
      int first = random.nextInt(STEPS - length + 1);
      plants.add(plant(random, kinds.get(0), order, 0, first, first + length, 0.6));
    } else {
      kinds.remove(Kind.IMBALANCE);
      boolean moving = shape == 7;
      pattern = moving ? "moving" : "two at once";
      // Starving a second rank would need a third core.
      Kind second =
          moving && kinds.get(0) != Kind.CPU_STARVED && kinds.get(0) != Kind.SLOW_LINK
              ? kinds.get(0)
              : kinds.get(1);
      plants.add(plant(random, kinds.get(0), order, 0, 0, moving ? STEPS / 2 : STEPS, 0.45));
      plants.add(plant(random, second, order, 1, moving ? STEPS / 2 : 0, STEPS, 0.45));
    }
    boolean starved = plants.stream().anyMatch(plant -> plant.kind() == Kind.CPU_STARVED);
    return new PlannedJob(seed, ranks, computing || starved, pattern, List.copyOf(plants));
  }

  /** Returns the plants whose bits are set. */
  List<Plant> active(int mask) {
    return IntStream.range(0, plants.size())
        .filter(i -> (mask >> i & 1) != 0)
        .mapToObj(plants::get)
        .toList();
  }

  int all() {
    return (1 << plants.size()) - 1;
  }

  Optional<Plant> find(Kind kind) {
    return plants.stream().filter(plant -> plant.kind() == kind).findFirst();
  }

  /** Returns how many ranks take turns on a core. A rank that is starved has the other core. */
  double ranksPerCore() {
    return !computing
        ? 1
        : find(Kind.CPU_STARVED).isPresent() ? ranks - 1 : Math.max(1, ranks / 2.0);
  }

  Path reports(Path folder, int mask) {
    return folder.resolve("job-" + seed + "-" + mask);
  }

  private static Plant plant(
      SplittableRandom random,
      Kind kind,
      List<Integer> order,
      int index,
      int first,
      int end,
      double mostShare) {
    double share = random.nextDouble(0.05, mostShare);
    return new Plant(
        kind,
        order.get(index),
        order.get((index + 1) % order.size()),
        first,
        end,
        (long) (STEPS * STEP_NANOS * share / (1 - share)));
  }
}
