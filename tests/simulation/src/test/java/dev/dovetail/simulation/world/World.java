package dev.dovetail.simulation.world;

import dev.dovetail.engine.internal.channel.frame.FrameType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The scheduler and the clock. Each step gives one ready actor a turn, and time jumps when none is
 * ready. An actor that waits or touches the disk steps the others from inside that call.
 */
@SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of its own
public final class World {
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000 * MILLISECOND;

  /** Timers fire this late at most, which is less than a rank would take for a pause of its own. */
  private static final long LONGEST_JUMP = 200 * MILLISECOND;

  private static final long SHORTEST_JUMP = MILLISECOND;
  private static final long END_OF_TIME = 300 * SECOND;
  private static final long MOST_STEPS = 3_000_000;

  private record Alarm(long at, long order, Runnable action) {}

  public final SplittableRandom random;

  /** How many frames of each type have been written. */
  public final Map<FrameType, Long> frames = new EnumMap<>(FrameType.class);

  public final Set<Branch> reached = EnumSet.noneOf(Branch.class);

  /** How many actors are inside a wait, and inside a disk call. */
  int waits;

  int diskCalls;

  private final Consumer<String> log;
  private final List<Actor> actors = new ArrayList<>();
  private final List<Actor> ready = new ArrayList<>();
  private final PriorityQueue<Alarm> alarms =
      new PriorityQueue<>(Comparator.comparingLong(Alarm::at).thenComparingLong(Alarm::order));
  private Consumer<Machine> afterStep = machine -> {};
  private Actor current;
  private AssertionError violation;
  private long now;
  private long jump = SHORTEST_JUMP;
  private long steps;
  private long alarmCount;
  private long trace;

  /** Takes a log of what happens, or null. */
  public World(long seed, Consumer<String> log) {
    this.random = new SplittableRandom(seed);
    this.log = log;
  }

  public long now() {
    return now;
  }

  public long steps() {
    return steps;
  }

  /** Returns a hash of every turn, frame and outcome so far. */
  public long trace() {
    return trace;
  }

  public void record(long value) {
    trace = Long.rotateLeft((trace ^ value) * 0x9E3779B97F4A7C15L, 31);
  }

  public boolean isLogging() {
    return log != null;
  }

  public void log(String format, Object... arguments) {
    if (log != null) {
      log.accept("%11.6f %7d  %s".formatted(now / 1e9, steps, format.formatted(arguments)));
    }
  }

  public boolean oneIn(int cases) {
    return random.nextInt(cases) == 0;
  }

  /** Returns 0 to {@code most}, each order of magnitude about as often as another. */
  public int upTo(int most) {
    int bits = random.nextInt(Integer.SIZE - Integer.numberOfLeadingZeros(most) + 1);
    return Math.min(most, (int) random.nextLong((1L << bits) >> 1, 1L << bits));
  }

  public int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  public void reach(Branch branch) {
    reached.add(branch);
  }

  public void afterStep(Consumer<Machine> check) {
    afterStep = check;
  }

  public void after(long nanos, Runnable action) {
    alarms.add(new Alarm(now + nanos, alarmCount++, action));
  }

  /** A user got somewhere, so timers are precise again. */
  public void progressed() {
    jump = SHORTEST_JUMP;
  }

  /** Keeps the first violation, since the engine may catch what is thrown through it. */
  public AssertionError violation(String text, Throwable cause) {
    if (violation == null) {
      violation = new AssertionError(text, cause);
      log("VIOLATION %s", text);
    }
    return violation;
  }

  public void require(boolean condition, String format, Object... arguments) {
    if (!condition) {
      throw violation(format.formatted(arguments), null);
    }
  }

  public void runUntil(BooleanSupplier condition) {
    runUntil(condition, END_OF_TIME);
    require(condition.getAsBoolean(), "the run hangs");
  }

  /** Runs for some time. */
  public void pass(long nanos) {
    runUntil(() -> false, nanos);
  }

  /** Runs until no actor is ready and no alarm is set. */
  public void settle() {
    while (step() || !alarms.isEmpty()) {
      if (ready.isEmpty() && !alarms.isEmpty()) {
        advanceTo(Math.min(alarms.peek().at, now + LONGEST_JUMP));
      }
    }
  }

  void add(Actor actor) {
    actors.add(actor);
  }

  Actor current() {
    return current;
  }

  boolean runUntil(BooleanSupplier condition, long timeoutNanos) {
    long deadline = now + Math.min(timeoutNanos, END_OF_TIME);
    while (!condition.getAsBoolean()) {
      if (now >= deadline) {
        return false;
      }
      if (!step()) {
        long next = Math.min(now + jump, deadline);
        jump = Math.min(2 * jump, LONGEST_JUMP);
        advanceTo(alarms.isEmpty() ? next : Math.min(next, alarms.peek().at));
      }
    }
    return true;
  }

  /** Gives one actor a turn; false if none is ready. */
  boolean step() {
    if (violation != null) {
      throw new AssertionError(violation.getMessage(), violation);
    }
    Actor actor = choose();
    if (actor == null) {
      return false;
    }
    if (++steps > MOST_STEPS) {
      throw violation("the run spins", null);
    }
    Actor outer = current;
    current = actor;
    actor.running = true;
    try {
      actor.run();
      afterStep.accept(actor.machine);
    } catch (RuntimeException e) {
      throw violation("rank " + actor.machine.rank + " threw " + e, e);
    } finally {
      actor.running = false;
      current = outer;
    }
    record(now + actor.machine.rank);
    advanceTo(now + random.nextInt(20_000));
    return true;
  }

  private Actor choose() {
    ready.clear();
    int weights = 0;
    for (Actor actor : actors) {
      if (!actor.running && !actor.machine.frozen && actor.isReady()) {
        ready.add(actor);
        weights += actor.weight;
      }
    }
    int lot = weights == 0 ? 0 : random.nextInt(weights);
    for (Actor actor : ready) {
      lot -= actor.weight;
      if (lot < 0) {
        return actor;
      }
    }
    return null;
  }

  private void advanceTo(long time) {
    now = Math.max(now, time);
    while (!alarms.isEmpty() && alarms.peek().at <= now) {
      alarms.remove().action.run();
    }
  }
}
