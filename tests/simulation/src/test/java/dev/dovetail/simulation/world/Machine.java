package dev.dovetail.simulation.world;

import dev.dovetail.buffer.internal.Platform;
import dev.dovetail.engine.internal.channel.compress.Codecs;
import dev.dovetail.engine.internal.channel.compress.CompressedNetwork;
import dev.dovetail.engine.internal.loop.Duty;
import dev.dovetail.engine.internal.loop.LoopDriver;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.worker.Wiring;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** One rank's clock, threads, sockets and disk. */
public final class Machine {
  private static final int DEEPEST_WAIT = 3;

  public final World world;
  public final int rank;
  public final Sockets sockets;
  public final MemoryDisk disk;

  /** Rises whenever one of the engine's threads has done something. */
  public long activity;

  boolean frozen;

  /** Null unless the job compresses its links. */
  CompressedNetwork.Terms compression;

  private final int ranks;
  private final long clockOrigin;
  private final Loop loop;
  private final Queue spiller;
  private final Queue helper;
  private final Queue callbacks;
  private int waits;

  private Machine(World world, int rank, int ranks) {
    this.world = world;
    this.rank = rank;
    this.ranks = ranks;
    // A monotonic clock may start anywhere, and may wrap round during the run.
    this.clockOrigin =
        switch (world.random.nextInt(4)) {
          case 0 -> 0;
          case 1 -> Long.MAX_VALUE - world.upTo(Integer.MAX_VALUE);
          default -> world.random.nextLong();
        };
    this.sockets = new Sockets(this, ranks);
    this.disk = new MemoryDisk(this);
    this.loop = new Loop();
    this.spiller = new Queue(false);
    this.helper = new Queue(true);
    this.callbacks = new Queue(false);
  }

  /** Returns machines that are all connected, by sockets that hold so many bytes each way. */
  public static List<Machine> cluster(World world, int ranks, int socketBytes) {
    List<Machine> machines = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      Machine added = new Machine(world, rank, ranks);
      machines.forEach(other -> Socket.connect(added, other, socketBytes));
      machines.add(added);
    }
    return machines;
  }

  public Wiring wiring() {
    Platform platform = new Platform(() -> clockOrigin + world.now(), disk, spiller, this::park);
    return new Wiring(
        rank, ranks, sockets, new Threads(loop, helper, callbacks), platform, compression);
  }

  /** Before the engine starts: compresses all of its links, as every other machine must. */
  public void compress(String mode, int blockBytes) {
    Map<Integer, Integer> sizes = new TreeMap<>();
    IntStream.range(0, ranks)
        .filter(peer -> peer != rank)
        .forEach(peer -> sizes.put(peer, blockBytes));
    List<Queue> threads = List.of(new Queue(false), new Queue(false));
    Executor either = task -> threads.get(world.random.nextInt(2)).execute(task);
    compression = new CompressedNetwork.Terms(mode, Codecs.find(either), sizes);
  }

  public long channelBytes() {
    return compression == null ? 0 : compression.bufferBytes();
  }

  /**
   * Returns whether a thread may begin a call that can wait. Waits nest on the one real stack, so
   * none may begin that could depend on a thread further down.
   */
  public boolean mayWait() {
    return waits == 0 && world.waits < DEEPEST_WAIT && world.diskCalls == 0;
  }

  /** Returns whether none of its threads is in the middle of a call, but for the caller. */
  public boolean isAtRest() {
    return waits == 0 && !disk.isBusy();
  }

  public boolean isSpilling() {
    return spiller.running && waits == 0;
  }

  /** Stops all its threads, as a long collection or a stop signal would. */
  public void freeze(long nanos) {
    frozen = true;
    world.after(nanos, () -> frozen = false);
  }

  boolean isLoopRunning() {
    return loop.running;
  }

  Branch reloadBranch() {
    Actor reader = world.current();
    if (reader == spiller) {
      return Branch.RELOADED_TO_SEND;
    }
    return reader == helper ? Branch.RELOADED_BY_HELPER : Branch.RELOADED_TO_EXTRACT;
  }

  private void park(long nanos) {
    world.reach(Branch.WAITED_FOR_MEMORY);
    long seen = activity;
    block(() -> activity != seen && world.oneIn(2), nanos);
  }

  private boolean block(BooleanSupplier condition, long nanos) {
    waits++;
    world.waits++;
    try {
      return world.runUntil(condition, nanos);
    } finally {
      waits--;
      world.waits--;
    }
  }

  /** The progress thread. It really sleeps, so a lost wake-up costs what it would cost. */
  private final class Loop extends Actor implements LoopDriver {
    private Duty duty;

    Loop() {
      super(Machine.this);
    }

    @Override
    protected boolean isReady() {
      return duty != null && !duty.isStopped() && sockets.isAwake();
    }

    @Override
    protected void run() {
      sockets.wakeUp();
      sockets.rung = false;
      if (duty.step() > 0) {
        activity++;
      } else if (!sockets.rung) {
        duty.sleep(Long.MAX_VALUE);
      }
    }

    @Override
    public void start(Duty toStep) {
      duty = toStep;
    }

    @Override
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
      if (condition.getAsBoolean()) {
        return true;
      }
      world.require(!isDriving(), "the progress loop of rank %d waits", rank);

      return timeoutNanos > 0 && block(condition, timeoutNanos);
    }

    @Override
    public void wake() {
      sockets.wakeUp();
    }

    @Override
    public void handBack() {}

    @Override
    public boolean isDriving() {
      return running;
    }

    @Override
    public void close() {}
  }

  /** A thread that runs tasks in order. */
  private final class Queue extends Actor implements Executor {
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final boolean tasksWait;

    Queue(boolean tasksWait) {
      super(Machine.this);
      this.tasksWait = tasksWait;
    }

    @Override
    public void execute(Runnable task) {
      tasks.add(task);
    }

    @Override
    protected boolean isReady() {
      return !tasks.isEmpty() && (!tasksWait || mayWait());
    }

    @Override
    protected void run() {
      long touched = disk.calls;
      tasks.remove().run();
      // A spill pass that found nothing is no news, or whoever asked for it would ask for ever.
      activity += this != spiller || disk.calls != touched ? 1 : 0;
    }
  }
}
