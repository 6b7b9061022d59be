package dev.dovetail.stats;

/** A handle that adds amounts up. Any thread may call it; it never throws or waits for a reader. */
public final class Counter extends Handle {
  Counter(Recorder recorder) {
    super(recorder);
  }

  /** Adds an amount. A negative one is added as 0 and counted in {@code negative-values}. */
  public void add(long amount) {
    append(amount);
  }

  public void increment() {
    append(1);
  }

  /** Returns the statistics that it records into. */
  public Statistics statistics() {
    return recorder.registry.owner;
  }
}
