package dev.dovetail.engine.internal.telemetry.host;

/** Tells how long the JVM has stood still for garbage collection. */
public interface PauseSource {
  /** Hears of each pause, on the JVM's notification thread. */
  interface Listener {
    void paused(String collector, long start, long nanos);
  }

  long totalNanos();

  /** Comes from the progress loop, which runs again as soon as a pause is over. */
  default void tick() {}

  default void close() {}
}
