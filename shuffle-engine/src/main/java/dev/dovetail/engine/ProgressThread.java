package dev.dovetail.engine;

import dev.dovetail.engine.internal.worker.ProgressFunctions;
import dev.dovetail.stats.Registration;
import dev.dovetail.stats.Statistics;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The loop that moves a rank's bytes. It runs on a daemon thread that sleeps when idle, or on a
 * thread that is waiting for it anyway. It survives resets. Any thread may call it.
 */
public final class ProgressThread {
  private final ProgressFunctions functions;
  private final Supplier<Statistics> statistics;

  ProgressThread(ProgressFunctions functions, Supplier<Statistics> statistics) {
    this.functions = functions;
    this.statistics = statistics;
  }

  /** Returns the statistics that the loop records into. */
  public Statistics statistics() {
    return statistics.get();
  }

  /**
   * Adds a function to the loop, until it is done, the registration is closed, or the engine is. A
   * call that has begun may still be running when {@code close} returns.
   *
   * @param name what statistics and errors call it
   */
  public Registration add(String name, ProgressFunction function) {
    Objects.requireNonNull(name, "name");
    Objects.requireNonNull(function, "function");
    return functions.add(
        name,
        () ->
            switch (function.progress()) {
              case IDLE -> 0;
              case WORKED -> 1;
              case DONE -> ProgressFunctions.DONE;
            });
  }
}
