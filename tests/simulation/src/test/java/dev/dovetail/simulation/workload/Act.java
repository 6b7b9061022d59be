package dev.dovetail.simulation.workload;

import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.internal.Catalogue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One epoch of a run: its options, operations and faults, and what the ranks made of them. */
final class Act {
  static final Duration TIMEOUT = Duration.ofSeconds(30);
  static final Duration PEER_TIMEOUT = Duration.ofSeconds(4);

  final World world;
  final int ranks;
  final int number;
  final boolean last;
  final int maxChunk;
  final int maxMetadata;
  final boolean checksums;
  final int unluckyRank;
  final List<Plan> plans = new ArrayList<>();
  final List<Injection> injections = new ArrayList<>();
  final Totals[] totals;

  /** The faults that have struck, and the kinds of failure that they explain anywhere. */
  final List<Injection> faults = new ArrayList<>();

  final Set<Failure.Kind> excuses = EnumSet.noneOf(Failure.Kind.class);

  /** What each rank's engine named as its first failure. */
  final Map<Integer, Failure> causes = new TreeMap<>();

  boolean squeezed;

  /** Whether a burst of inserts must fit in memory, to reach the end of the command ring. */
  boolean roomy;

  private final boolean heavy;

  Act(World world, int ranks, int number, boolean last) {
    this.world = world;
    this.ranks = ranks;
    this.number = number;
    this.last = last;
    this.maxChunk =
        ranks < 4 && world.oneIn(150) ? Noise.LONGEST / 2 : world.pick(300, 5_000, 20_000, 40_000);
    this.maxMetadata = world.oneIn(10) ? FrameHeader.MAX_METADATA : world.pick(0, 40, 3_000);
    this.checksums = !world.oneIn(4);
    this.unluckyRank = world.random.nextInt(ranks);
    this.heavy = world.oneIn(2);
    this.squeezed = world.oneIn(3);
    this.totals = new Totals[ranks];
    Arrays.setAll(totals, rank -> new Totals());
    if (ranks > Simulation.MOST_RANKS) {
      add(new Shuffle(this, "a", false));
      add(new Collective(this, "b", Collective.Sort.ALL_REDUCE));
      add(new Shuffle(this, "c", true));
    }
    for (int i = plans.isEmpty() ? 1 + world.upTo(ranks > 8 ? 3 : 5) : 0; i > 0; i--) {
      add(anyPlan());
    }
  }

  /** Returns how many chunks a rank sends in one operation; often none. */
  int chunkCount() {
    int most = maxChunk > 1 << 20 ? 4 : Math.max(6, (heavy ? 120 : 30) / ranks);
    return world.oneIn(5) ? 0 : heavy ? world.random.nextInt(most + 1) : world.upTo(most);
  }

  Piece piece(int partition) {
    return new Piece(
        partition,
        Noise.of(world, size(maxMetadata, false)),
        Noise.of(world, size(maxChunk, heavy)));
  }

  void expectChunk(int from, int to, int bytes, Metric sent, Metric received) {
    expectTraffic(from, to, bytes);
    totals[from].record(sent, bytes);
    totals[to].record(received, bytes);
  }

  void expectBytes(int from, int to, int bytes, Metric sent, Metric received) {
    expectTraffic(from, to, bytes);
    totals[from].add(sent, bytes);
    totals[to].add(received, bytes);
  }

  /** Checks, once all ranks have left the act, that they tell the same story. */
  void checkAgreement() {
    for (Plan plan : plans) {
      if (plan.needsEveryRank() && !plan.failures.isEmpty() && plan.failures.size() < ranks) {
        world.reach(Branch.SUCCEEDED_ON_SOME_RANKS_ONLY);
      }
    }
    if (faults.isEmpty()) {
      world.require(causes.isEmpty(), "act %d had no fault, and yet %s", number, causes);
    } else if (faults.stream().allMatch(other -> other.isAlongWith(faults.get(0)))) {
      faults.get(0).checkBlame("the engines of act " + number, causes, true);
      plans.forEach(plan -> faults.get(0).checkBlame(plan.toString(), plan.failures, false));
    }
  }

  private void expectTraffic(int from, int to, int bytes) {
    totals[from].add(Catalogue.PEER_SEND, bytes);
    totals[to].add(Catalogue.PEER_RECV, bytes);
  }

  private int size(int most, boolean large) {
    if (world.oneIn(10)) {
      return most;
    }
    return large && !world.oneIn(4) ? world.random.nextInt(most + 1) : world.upTo(most);
  }

  private Plan anyPlan() {
    String name = world.oneIn(2) ? "a" : "b" + plans.size();
    // Larger jobs relay their collectives, and so get more of them.
    int lot =
        ranks > 8 && world.oneIn(2) ? world.random.nextInt(68, 99) : world.random.nextInt(100);
    if (lot < 50) {
      return new Shuffle(this, name, lot < 12);
    }
    if (lot < 68) {
      return new Messages(this, world.pick(1, -1) * plans.size());
    }
    return lot < 99 || ranks > 4
        ? new Collective(this, name, List.of(Collective.Sort.values()).get(lot % 4))
        : new Collective(this, "statistics", Collective.Sort.STATISTICS);
  }

  private void add(Plan plan) {
    for (Plan earlier : plans) {
      plan.previous = earlier.name.equals(plan.name) ? earlier : plan.previous;
    }
    plans.add(plan);
  }
}
