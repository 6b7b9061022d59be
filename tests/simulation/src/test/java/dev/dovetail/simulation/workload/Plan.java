package dev.dovetail.simulation.workload;

import dev.dovetail.engine.Context;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.World;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One operation of all ranks, decided before any of them begins, and what became of it. */
abstract class Plan {
  final Act act;
  final World world;
  final int ranks;
  final String name;
  final Map<Integer, Failure> failures = new TreeMap<>();
  final BitSet opened = new BitSet();
  final BitSet ended = new BitSet();

  /** The ranks whose call to open it has returned, which may wait for room in the command ring. */
  final BitSet published = new BitSet();

  /** The kinds of failure that faults aimed at this operation explain. */
  final Set<Failure.Kind> excuses = EnumSet.noneOf(Failure.Kind.class);

  /** The operation of the same name that each rank must open first. */
  Plan previous;

  /** The rank that opens it in another shape, or -1. */
  int dissenter = -1;

  /** The rank that opens it only after all others have given up, or -1. */
  int absentee = -1;

  Plan(Act act, String name) {
    this.act = act;
    this.world = act.world;
    this.ranks = act.ranks;
    this.name = name;
  }

  abstract Part partOf(User user);

  /** Returns whether no rank can end it without all others. */
  abstract boolean needsEveryRank();

  /** A rank's part in it. */
  abstract class Part extends Task {
    final int rank;
    final Context context;

    Part(User user) {
      super(user);
      this.rank = user.rank;
      this.context = user.engine.context();
    }

    abstract void open();

    /** Takes an open operation forward; returns whether it got any further. */
    abstract boolean proceed() throws InterruptedException;

    abstract void cancel();

    /** Returns whether an open operation has ended or has something to cancel. */
    boolean isUnderWay() {
      return true;
    }

    @Override
    final boolean advance() throws InterruptedException {
      if (opened.get(rank)) {
        return proceed();
      }
      if ((previous != null && !previous.published.get(rank))
          || (rank == absentee && ended.cardinality() < ranks - 1 && act.faults.size() == 1)) {
        return false;
      }
      world.log("%d opens %s", rank, Plan.this);
      opened.set(rank);
      open();
      published.set(rank);
      return true;
    }

    @Override
    void failed(Failure failure) {
      world.log("%d fails %s: %s", rank, Plan.this, failure);
      world.require(
          // After its own early reset, a rank may meet the next act's failure.
          excuses.contains(failure.kind())
              || act.excuses.contains(failure.kind())
              || isPassedOn(failure)
              || user.isResetting(),
          "%s failed on rank %d with %s, which %s do not explain",
          Plan.this,
          rank,
          failure,
          act.faults);
      world.reach(Branch.valueOf("FAILED_" + failure.kind()));
      world.record(failure.text().hashCode());
      failures.put(rank, failure);
      end();
    }

    /** A rank that leaves gives the failure that it has met, in any operation, as its reason. */
    private boolean isPassedOn(Failure failure) {
      return act.excuses.contains(Failure.Kind.CLOSED)
          && act.plans.stream().anyMatch(plan -> plan.excuses.contains(failure.kind()));
    }

    final void end() {
      world.log("%d is through with %s", rank, Plan.this);
      done = true;
      ended.set(rank);
      if (absentee >= 0) {
        user.stirAll();
      }
    }
  }

  @Override
  public String toString() {
    return "%s \"%s\" (%d of act %d)"
        .formatted(getClass().getSimpleName(), name, act.plans.indexOf(this), act.number);
  }
}
