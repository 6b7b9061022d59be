package dev.dovetail.simulation.workload;

import dev.dovetail.engine.ProgressFunction;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.Machine;
import dev.dovetail.simulation.world.Socket;
import dev.dovetail.simulation.world.World;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One fault, with its victim and its moment. */
final class Injection {
  final Fault fault;
  final int victim;

  private final Act act;
  private final World world;
  private final Plan plan;
  private final int peer;
  private final int moment;
  private final boolean awaitsDisk;

  private Injection(Act act, Fault fault, Plan plan) {
    this.act = act;
    this.world = act.world;
    this.fault = fault;
    this.plan = plan;
    if (fault == Fault.CANCEL && plan instanceof Messages pair) {
      this.victim = pair.anyEnd();
    } else {
      this.victim = world.oneIn(2) ? act.unluckyRank : world.random.nextInt(act.ranks);
    }
    this.peer = (victim + 1 + world.random.nextInt(act.ranks - 1)) % act.ranks;
    this.moment =
        fault.kind == Failure.Kind.DISK ? world.upTo(8) : world.random.nextInt(1 + world.upTo(200));
    this.awaitsDisk = (fault == Fault.CANCEL || fault == Fault.EARLY_RESET) && world.oneIn(3);
  }

  /** Adds a fault to an act, if it fits there. */
  static void plan(Act act, Fault fault, Plan plan) {
    Injection injection = new Injection(act, fault, plan);
    act.squeezed |= fault.kind == Failure.Kind.DISK || injection.awaitsDisk;
    switch (fault) {
      case OTHER_SHAPE, ABSENCE -> {
        if (plan.needsEveryRank() && plan.dissenter < 0 && plan.absentee < 0) {
          plan.dissenter = fault == Fault.OTHER_SHAPE ? injection.victim : -1;
          plan.absentee = fault == Fault.ABSENCE ? injection.victim : -1;
          injection.excuse(List.of(act));
          for (Plan later : act.plans) {
            // Whoever keeps away from one operation keeps away from later ones of its name too.
            if (fault == Fault.ABSENCE && later.name.equals(plan.name)) {
              later.excuses.add(fault.kind);
            }
          }
        }
      }
      case FLIPPED_BIT -> {
        if (act.checksums) {
          act.injections.add(injection);
        }
      }
      default -> act.injections.add(injection);
    }
  }

  /** Returns whether the two together still leave one cause that all ranks must agree on. */
  boolean isAlongWith(Injection other) {
    return this == other
        || (fault == other.fault && (fault == Fault.CANCEL || fault == Fault.ABORT));
  }

  /** Checks that the ranks which failed, and can hear each other, name one and the right cause. */
  void checkBlame(String what, Map<Integer, Failure> byRank, boolean ofEngines) {
    Map<Integer, Failure> survivors = new TreeMap<>(byRank);
    if (fault == Fault.CRASH || fault == Fault.FREEZE) {
      survivors.remove(victim);
    }
    // Each rank that resets is a cause. And ranks can differ when only some of them heard a rank.
    if (fault == Fault.EARLY_RESET || fault == Fault.CUT_LINK || fault == Fault.BROKEN_SELECTOR) {
      return;
    }
    // The thread that meets a disk error throws that error, which need not be the first.
    // Operations that time out for one absent rank end in no agreed order, so any may be an
    // engine's first.
    boolean sameWords = ofEngines ? fault != Fault.ABSENCE : fault.kind != Failure.Kind.DISK;
    world.require(
        !sameWords || survivors.values().stream().distinct().count() <= 1,
        "after %s, %s failed for different reasons: %s",
        this,
        what,
        survivors);
    for (Failure failure : survivors.values()) {
      world.require(
          failure.rank().isEmpty()
              ? fault == Fault.OTHER_SHAPE
              : fault == Fault.OTHER_SHAPE
                  || act.faults.size() > 1
                  || failure.rank().getAsInt() == victim,
          "after %s, %s blamed the wrong rank: %s",
          this,
          what,
          failure);
    }
  }

  /** Returns the task by which the victim's own threads bring the fault about. */
  Task task(User user, Map<Plan, Plan.Part> parts) {
    long due = user.activity() + moment;
    return new Task(user) {
      private boolean struck;

      @Override
      boolean advance() {
        boolean ripe = awaitsDisk ? user.machine.disk.isBusy() : user.activity() >= due;
        if (struck) {
          // A loop that has ended calls no function.
          done = user.engine.failure().isPresent();
          return done;
        }
        if (user.isResetting() || user.engine.isClosed()) {
          done = true;
        } else if ((ripe || parts.values().stream().allMatch(part -> part.done))
            && canStrike(user, parts.get(plan))) {
          struck = true;
          strike(this, parts.get(plan));
        }
        return struck || done;
      }
    };
  }

  private boolean canStrike(User user, Plan.Part part) {
    return switch (fault) {
      case CANCEL -> plan.published.get(victim) && part.isUnderWay();
      case ABORT, EARLY_CLOSE -> user.machine.mayWait();
      case PAUSE, FREEZE -> user.machine.isAtRest();
      default -> true;
    };
  }

  private void strike(Task task, Plan.Part part) {
    User user = task.user;
    Machine machine = user.machine;
    world.log("FAULT %s", this);
    if (machine.disk.isBusy()) {
      world.reach(Branch.FAULT_DURING_DISK_CALL);
    }
    excuse(fault.reach == Fault.Reach.JOB ? user.unfinishedActs() : List.of(act));
    user.stirAll();
    task.done = fault != Fault.THROWING_FUNCTION;
    switch (fault) {
      case CANCEL -> part.cancel();
      case PAUSE -> machine.freeze(World.MILLISECOND * world.upTo(1_500));
      case LATE_RESET -> user.resetLate();
      case EARLY_RESET -> user.beginReset();
      case ABORT -> user.engine.abort(new IllegalStateException("the simulation says so"));
      case THROWING_FUNCTION ->
          user.engine
              .progressThread()
              .add(
                  "faulty",
                  () -> {
                    // In the middle of a reset it would end the job, which is another fault.
                    if (task.done || user.isResetting()) {
                      task.done = true;
                      return ProgressFunction.Progress.DONE;
                    }
                    task.done = true;
                    throw new IllegalStateException("the simulation says so");
                  });
      case FULL_DISK -> machine.disk.full = true;
      case CORRUPT_DISK -> machine.disk.corrupt = true;
      case EARLY_CLOSE -> user.close();
      case CRASH -> machine.sockets.all().forEach(Socket::sever);
      case FREEZE -> machine.freeze(3 * Act.PEER_TIMEOUT.toNanos());
      case BROKEN_SELECTOR -> machine.sockets.broken = true;
      case CUT_LINK -> machine.sockets.to(peer).sever();
      case FLIPPED_BIT -> machine.sockets.to(peer).corrupt(world.upTo(20_000));
      default -> throw new AssertionError(fault + " is part of the plan");
    }
  }

  private void excuse(List<Act> acts) {
    for (Act spoiled : acts) {
      spoiled.faults.add(this);
      if (fault == Fault.BROKEN_SELECTOR) {
        spoiled.excuses.add(Failure.Kind.PEER_LOST);
      }
      if (fault.kind != null) {
        (fault.reach == Fault.Reach.OPERATION ? plan.excuses : spoiled.excuses).add(fault.kind);
      }
    }
  }

  @Override
  public String toString() {
    return fault + " on rank " + victim;
  }
}
