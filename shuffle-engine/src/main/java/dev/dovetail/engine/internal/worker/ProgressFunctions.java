package dev.dovetail.engine.internal.worker;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.lifecycle.FailureCoordinator;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.LoopDriver;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Registration;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;

/** Users' progress functions. Any thread may add and remove them; the loop calls them. */
public final class ProgressFunctions {
  /** What a function returns in place of the work that it did, to be removed. */
  public static final int DONE = -1;

  private record Entry(String name, IntSupplier function) {}

  private final JobRanks ranks;
  private final FailureCoordinator failures;
  private final LoopDriver driver;
  private final LoopClock clock;
  private final EngineListener listener;
  private final CopyOnWriteArrayList<Entry> entries = new CopyOnWriteArrayList<>();

  public ProgressFunctions(
      JobRanks ranks,
      FailureCoordinator failures,
      LoopDriver driver,
      LoopClock clock,
      EngineListener listener) {
    this.ranks = ranks;
    this.failures = failures;
    this.driver = driver;
    this.clock = clock;
    this.listener = listener;
  }

  /** Adds a function object that is not in the loop yet. */
  public Registration add(String name, IntSupplier function) {
    Entry entry = new Entry(name, function);
    entries.add(entry);
    driver.wake();
    driver.handBack();
    return () -> entries.remove(entry);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  void clear() {
    entries.clear();
  }

  /** Calls each once, and returns the work they did. */
  int run() {
    int work = 0;
    for (Entry entry : entries) {
      long began = clock.read();
      int outcome = DONE;
      try {
        outcome = entry.function.getAsInt();
      } catch (Throwable thrown) {
        String text =
            "the progress function \"%s\" of %s threw %s"
                .formatted(entry.name, ranks.name(ranks.self()), thrown);
        failures.raise(Failure.of(Failure.Kind.ABORTED, ranks.self(), text));
      }
      if (outcome == DONE) {
        entries.remove(entry);
      }
      work += outcome == 0 ? 0 : 1;
      listener.functionCalled(entry.name, clock.read() - began);
    }
    return work;
  }
}
