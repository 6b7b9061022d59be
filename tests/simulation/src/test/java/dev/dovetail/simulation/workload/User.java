package dev.dovetail.simulation.workload;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Assembly;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Actor;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.Machine;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The program of one rank, on two threads. In each act it takes all operations forward in any
 * order, then resets or closes. It never waits for another rank except through the engine.
 */
final class User {
  final World world;
  final Machine machine;
  final int rank;
  final Assembly assembly;
  final Engine engine;

  private final Simulation simulation;
  private final List<Task> tasks = new ArrayList<>();
  private Act act;
  private Work<?> meeting;
  private Options nextOptions;
  private Reservation ballast;
  private Chunk kept;
  private Piece keptPiece;
  private long keptBytes;
  private long progress;
  private long idleAtActivity = -1;
  private long idleUntil;
  private long resetNotBefore;
  private boolean wasHeldBack;
  private boolean late;
  private boolean leaving;
  private boolean finished;

  User(Simulation simulation, Machine machine) {
    this.simulation = simulation;
    this.world = machine.world;
    this.machine = machine;
    this.rank = machine.rank;
    Options options = options(simulation.acts.get(0), null);
    machine.sockets.bufferSomeChannels();
    this.assembly =
        Assembly.of(machine.wiring(), options, world.oneIn(6) ? 2 + world.upTo(30) : 1 << 20);
    this.engine = assembly.engine();
    this.meeting = assembly.started();
    new UserThread();
    new UserThread();
  }

  /** Returns the act that it is in, or -1 before the first. */
  int actNumber() {
    return act == null ? -1 : act.number;
  }

  boolean isFinished() {
    return finished;
  }

  boolean isReadyToClose() {
    return act != null && act.last && tasks.stream().allMatch(task -> task.done && !task.busy);
  }

  long ballastBytes() {
    return ballast.size();
  }

  long keptBytes() {
    return keptBytes;
  }

  boolean isResetting() {
    return meeting != null || leaving;
  }

  long activity() {
    return progress + machine.activity;
  }

  List<Act> unfinishedActs() {
    return simulation.unfinishedActs();
  }

  /** Something has changed that the engine does not know of. */
  void stir() {
    idleUntil = 0;
  }

  void stirAll() {
    simulation.users.forEach(User::stir);
  }

  /** Returns whether a chunk could come back from disk without any wait. */
  boolean hasRoomToReload() {
    MemoryUsage usage = assembly.memory().usage();
    return usage.limitBytes() - usage.usedBytes() - usage.reservedBytes()
        >= 3 * budget().floorBytes() + 1024;
  }

  /** Now and then keeps a small chunk to the end of the run, when it must still be intact. */
  void maybeKeep(Piece piece, Chunk chunk) {
    if (kept == null && piece.size() + piece.metadata().length() < 256 && world.oneIn(8)) {
      kept = chunk.keep();
      keptPiece = piece;
      keptBytes = Budget.charge(piece.size(), piece.metadata().length());
    }
  }

  void resetLate() {
    late = true;
  }

  void beginReset() {
    late = false;
    leaveAct();
    nextOptions = options(simulation.acts.get(act.number + 1), budget());
    world.log("%d resets", rank);
    meeting = engine.resetAsync(nextOptions);
  }

  void close() {
    leaving = true;
    leaveAct();
    world.log("%d closes", rank);
    engine.close();
  }

  private Budget budget() {
    return assembly.budget();
  }

  /**
   * Returns options for an act: often the smallest budget that is accepted, and each rank's own.
   */
  private Options options(Act next, Budget present) {
    int chunk = next.maxChunk + (world.oneIn(3) ? world.upTo(10_000) : 0);
    Budget links =
        present != null
            ? present
            : new Budget(0, chunk, 8 << 10, next.ranks - 1, machine.channelBytes());
    long spare = world.oneIn(3) && next.ranks <= Simulation.MOST_RANKS ? world.upTo(4 << 20) : 0;
    spare += next.roomy && next.ranks <= Simulation.MOST_RANKS ? 2 << 20 : 0;
    if (spare == 0) {
      world.reach(Branch.SMALLEST_BUDGET);
    }
    return Options.builder()
        .memoryLimit(links.smallestLimitFor(chunk) + spare)
        .maxChunkSize(chunk)
        .timeout(Act.TIMEOUT)
        .peerTimeout(Act.PEER_TIMEOUT)
        .checksums(next.checksums)
        .statisticsEnabled(true)
        .profile(!world.oneIn(4))
        .spillDirectory(Path.of("spill-" + world.random.nextInt(2)))
        .build();
  }

  private boolean turn() throws InterruptedException {
    Collections.rotate(tasks, world.random.nextInt(64));
    for (Task task : List.copyOf(tasks)) {
      if (!task.busy && !task.done && !task.asleep && advance(task)) {
        return true;
      }
    }
    if (tasks.stream().anyMatch(task -> task.busy || !task.done)) {
      return false;
    }
    if (meeting != null) {
      return meeting.isDone() && met();
    }
    if (leaving || act.last) {
      return simulation.mayClose() && machine.mayWait() && finish();
    }
    if (late) {
      late = false;
      resetNotBefore = world.now() + Act.TIMEOUT.toNanos() + 5 * World.SECOND;
    }
    if (world.now() >= resetNotBefore) {
      beginReset();
    }
    return meeting != null;
  }

  private boolean advance(Task task) throws InterruptedException {
    task.busy = true;
    try {
      return task.advance();
    } catch (DovetailException e) {
      task.failed(e.failure());
    } catch (IllegalStateException e) {
      if (!engine.isClosed()) {
        throw e;
      }
      task.failed(
          Failure.of(
              Failure.Kind.CLOSED,
              rank,
              "rank %d (host-%d) closed its engine".formatted(rank, rank)));
    } finally {
      task.busy = false;
    }
    return true;
  }

  private boolean met() throws InterruptedException {
    Work<?> ended = meeting;
    meeting = null;
    try {
      Object window = ended.await();
      if (act != null) {
        checkWindow((Snapshot) window);
        reachIf(act.causes.containsKey(rank), Branch.RESET_MENDED_FAILURE);
        reachIf(kept != null, Branch.CHUNK_KEPT_THROUGH_RESET);
      }
      enter(simulation.acts.get(actNumber() + 1));
    } catch (DovetailException e) {
      meetingFailed(e.failure());
    }
    return true;
  }

  private void meetingFailed(Failure failure) {
    world.log("%d fails to reset: %s", rank, failure);
    List<Injection> faults = simulation.acts.get(Math.max(0, actNumber())).faults;
    if (failure.kind() == Failure.Kind.TIMEOUT
        && faults.stream()
            .anyMatch(one -> one.fault == Fault.LATE_RESET || one.fault == Fault.ABSENCE)) {
      world.reach(Branch.RESET_TIMED_OUT);
      meeting = engine.resetAsync(nextOptions);
      return;
    }
    world.require(
        faults.stream().anyMatch(one -> one.fault.reach == Fault.Reach.JOB),
        "the reset of rank %d failed with %s, which %s do not explain",
        rank,
        failure,
        faults);
    world.reach(Branch.RESET_FAILED);
    leaving = true;
  }

  private void enter(Act next) {
    act = next;
    world.log("%d enters act %d", rank, act.number);
    tasks.clear();
    // A user may hold three largest chunks. What it does not need for chunks, it often reserves.
    long free = 3 * budget().floorBytes() - 3 * Budget.charge(act.maxChunk, act.maxMetadata) - 1024;
    ballast = engine.bufferResource().tryReserve(world.oneIn(4) ? 0 : Math.max(0, free));
    Map<Plan, Plan.Part> parts = new LinkedHashMap<>();
    act.plans.forEach(plan -> parts.put(plan, plan.partOf(this)));
    for (Task part : parts.values()) {
      tasks.add(part);
      if (world.oneIn(6)) {
        part.sleep(World.MILLISECOND * world.upTo(300));
      }
    }
    if (act.squeezed && !world.oneIn(4)) {
      tasks.add(new Squeeze(this, List.copyOf(tasks), 5 * budget().floorBytes()));
    }
    for (Injection injection : act.injections) {
      if (injection.victim == rank) {
        tasks.add(injection.task(this, parts));
      }
    }
  }

  private void leaveAct() {
    machine.disk.full = machine.disk.corrupt = false;
    if (act != null && !engine.isClosed()) {
      ballast.close();
      engine.failure().ifPresent(cause -> act.causes.putIfAbsent(rank, cause));
    }
  }

  private boolean finish() {
    finished = true;
    if (!leaving) {
      checkWindow(engine.statistics().snapshot());
    }
    close();
    if (kept != null) {
      world.require(keptPiece.matches(kept), "a chunk that rank %d kept was overwritten", rank);
      kept.close();
    }
    return true;
  }

  private void checkWindow(Snapshot window) {
    if (act.excuses.isEmpty() && act.plans.stream().allMatch(plan -> plan.excuses.isEmpty())) {
      act.totals[rank].check(world, rank, window);
    }
  }

  private void reachIf(boolean condition, Branch branch) {
    if (condition) {
      world.reach(branch);
    }
  }

  @Override
  public String toString() {
    long open = tasks.stream().filter(task -> !task.done).count();
    return "rank %d: act %d, %d tasks open%s, %s"
        .formatted(
            rank, actNumber(), open, isResetting() ? ", leaving" : "", assembly.memory().usage());
  }

  /** Polls, but only when its rank has moved or some time has passed. */
  private final class UserThread extends Actor {
    UserThread() {
      super(User.this.machine);
    }

    @Override
    protected boolean isReady() {
      return !finished
          && (machine.activity != idleAtActivity
              || world.now() >= idleUntil
              || (wasHeldBack && machine.mayWait()));
    }

    @Override
    protected void run() {
      try {
        long seen = machine.activity;
        if (turn()) {
          progress++;
          world.progressed();
          stir();
        } else {
          idleAtActivity = seen;
          idleUntil = world.now() + 20 * World.MILLISECOND;
          wasHeldBack = !machine.mayWait();
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
