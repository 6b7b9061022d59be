package dev.dovetail.engine.internal.telemetry.trace;

/** What the operating system says about this rank's process and threads. Any thread may call it. */
public interface HostProbe {
  /** Returns a number that ranks share if they share cores. */
  long host();

  /** Returns a number that ranks share if they share a JVM. */
  long process();

  int cores();

  /** Returns the calling thread's time on a core so far, or 0 if that is unknown. */
  default long cpuNanos() {
    return 0;
  }

  /** Returns how long the calling thread has been runnable without a core, or 0 if unknown. */
  default long runDelayNanos() {
    return 0;
  }

  /** Returns the probe of a rank that has a host to itself, of which nothing more is known. */
  static HostProbe alone(int rank) {
    return new HostProbe() {
      @Override
      public long host() {
        return rank;
      }

      @Override
      public long process() {
        return rank;
      }

      @Override
      public int cores() {
        return 1;
      }
    };
  }
}
