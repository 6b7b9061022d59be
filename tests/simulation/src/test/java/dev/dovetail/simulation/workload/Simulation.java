package dev.dovetail.simulation.workload;

import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.LogWatch;
import dev.dovetail.simulation.world.Machine;
import dev.dovetail.simulation.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One run of real engines in a simulated world. The seed decides everything. */
public final class Simulation {
  /** The most ranks that a seed chooses by itself. */
  static final int MOST_RANKS = 16;

  /** What a run that has passed leaves behind. */
  public record Outcome(long trace, int ranks, long steps, Set<Branch> reached) {}

  final List<Act> acts = new ArrayList<>();
  final List<User> users = new ArrayList<>();
  private final World world;
  private final List<Invariants> invariants = new ArrayList<>();
  private boolean pausesAtTheEnd;

  private Simulation(World world) {
    this.world = world;
  }

  /**
   * Runs a seed, and throws an {@link AssertionError} that names it if anything is wrong.
   *
   * @param ranks how many ranks, or 0 to let the seed choose
   * @param log told everything that happens, or null
   */
  public static Outcome run(long seed, int ranks, Consumer<String> log) {
    Simulation simulation = new Simulation(new World(seed, log));
    try (LogWatch watch = new LogWatch(simulation.world)) {
      return simulation.play(ranks);
    } catch (AssertionError e) {
      simulation.users.forEach(user -> simulation.world.log("%s", user));
      throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
    }
  }

  /** Returns the acts that some rank has yet to leave. */
  List<Act> unfinishedActs() {
    int first = users.stream().mapToInt(User::actNumber).min().orElseThrow();
    return acts.subList(Math.max(0, first), acts.size());
  }

  /** Returns whether ranks may close: in some runs they first come to rest, and are searched. */
  boolean mayClose() {
    return !pausesAtTheEnd;
  }

  private Outcome play(int wantedRanks) {
    int ranks =
        wantedRanks > 0
            ? wantedRanks
            : world.oneIn(12)
                ? world.random.nextInt(5, MOST_RANKS + 1)
                : world.random.nextInt(2, 5);
    plan(ranks);
    int blockBytes = ranks <= MOST_RANKS && world.oneIn(4) ? world.pick(4 << 10, 32 << 10) : 0;
    for (Machine machine :
        Machine.cluster(world, ranks, world.pick(1_500, 9_000, 70_000, 1 << 20))) {
      if (blockBytes > 0) {
        machine.compress(List.of("lz4", "zstd", "auto").get(world.random.nextInt(3)), blockBytes);
      }
      users.add(new User(this, machine));
    }
    users.forEach(user -> invariants.add(new Invariants(user, users)));
    world.afterStep(machine -> invariants.get(machine.rank).afterTurn());
    if (pausesAtTheEnd) {
      world.runUntil(() -> users.stream().allMatch(User::isReadyToClose));
      world.settle();
      users.forEach(user -> invariants.get(user.rank).atRest(user.keptBytes()));
      pausesAtTheEnd = false;
    }
    world.runUntil(() -> users.stream().allMatch(User::isFinished));
    world.settle();
    acts.forEach(Act::checkAgreement);
    invariants.forEach(Invariants::atTheEnd);
    return new Outcome(world.trace(), ranks, world.steps(), world.reached);
  }

  /** Faults come first. The last act has none, unless they are of a kind that ends the job. */
  private void plan(int ranks) {
    int count = ranks > MOST_RANKS ? 2 : world.pick(1, 2, 2, 2, 3);
    for (int number = 0; number < count; number++) {
      Act act = new Act(world, ranks, number, number == count - 1);
      acts.add(act);
      boolean faulty =
          act.last ? ranks <= MOST_RANKS && world.oneIn(count == 1 ? 1 : 4) : !world.oneIn(8);
      Plan target = anyPlan(act);
      Fault fault = anyFault(act);
      for (int i = faulty ? world.pick(1, 1, 1, 2, 3) : 0; i > 0; i--) {
        target = fault == Fault.CANCEL && world.oneIn(2) ? messagesOr(act, target) : target;
        Injection.plan(act, fault, target);
        if (fault.kind == Failure.Kind.DISK && !act.last && world.oneIn(3)) {
          Injection.plan(act, Fault.EARLY_RESET, target);
        }
        if (world.oneIn(2)) {
          target = anyPlan(act);
          fault = anyFault(act);
        }
      }
      pausesAtTheEnd = !faulty && world.oneIn(2);
    }
    world.log("%d ranks, %d acts", ranks, count);
  }

  private Plan anyPlan(Act act) {
    return act.plans.get(world.random.nextInt(act.plans.size()));
  }

  private static Plan messagesOr(Act act, Plan otherwise) {
    return act.plans.stream().filter(Messages.class::isInstance).findFirst().orElse(otherwise);
  }

  private Fault anyFault(Act act) {
    while (true) {
      Fault fault =
          world.oneIn(6)
              ? Fault.CANCEL
              : List.of(Fault.values()).get(world.random.nextInt(Fault.values().length));
      boolean fits =
          switch (fault) {
            // These take half a minute of heartbeats.
            case ABSENCE, LATE_RESET -> !act.last && act.ranks < 6 && world.oneIn(3);
            case EARLY_RESET -> !act.last;
            default -> fault.reach == Fault.Reach.JOB ? act.last : !act.last || world.oneIn(4);
          };
      if (fits) {
        return fault;
      }
    }
  }
}
